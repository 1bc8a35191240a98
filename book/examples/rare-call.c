void complain(void);

double total(const double *a, long n, double scale, double offset) {
    double sum = 0;
    for (long i = 0; i < n; i++) {
        if (__builtin_expect(a[i] < 0, 0))
            complain();
        sum += a[i] * scale + offset;
    }
    return sum;
}
