int factor;
void log_line(void);

void scale(long *a, long n) {
    for (long i = 0; i < n; i++)
        a[i] *= factor;
}

void report(long n) {
    for (long i = 0; i < n; i++)
        if (i > factor)
            log_line();
}
