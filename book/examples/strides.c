void clear(int *a, int n) {
    for (int i = 0; i < n; i++)
        a[i] = 0;
}

void clear_column(int *a, long n) {
    for (long i = 0; i < n; i++)
        a[i * n] = 0;
}
