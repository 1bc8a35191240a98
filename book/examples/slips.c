int f(int x) {
    if (x +) { x = 1; x = 2; }
    x = f(1, 2 +);
    return x
}
