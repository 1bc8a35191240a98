void fill(int *p, int *end, int x, int y) {
    while (p != end)
        *p++ = x * y;
}

void share(int *p, int *end, int x, int y) {
    while (p != end)
        *p++ = x / y;
}
