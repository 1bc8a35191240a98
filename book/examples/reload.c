int reload(int *p, int n) {
    *p = n;
    return *p;
}
