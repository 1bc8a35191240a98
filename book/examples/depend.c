int scale(int a, int b) {
    int big = a * 100;
    int result = b + 1;
    if (a > 0)
        result = big - b;
    return result;
}
