int larger(int a, int b) {
    int m = a;
    if (b > a)
        m = b;
    return m;
}

int ratio(int a, int b) {
    int r = 0;
    if (b != 0)
        r = a / b;
    return r;
}
