unsigned mix(unsigned h, long n) {
    for (long i = 0; i < n; i++)
        h = h * h;
    return h;
}
