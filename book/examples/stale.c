int take(int *p, int n) {
    int old = *p;
    *p = 0;
    return n + old;
}
