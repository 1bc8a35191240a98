int x, y;

long f(char x) {
    long z = x + y;
    { long x = 2; z += x; }
    return z + x;
}
