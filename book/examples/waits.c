void square_both(int *p, int *q, int *out) {
    int x = *p;
    x *= x;
    int y = *q;
    y *= y;
    out[0] = x;
    out[1] = y;
}
