void brighten(int *a, int n, int b) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i * n + j] += b;
}

void limited(int *a, int *limit) {
    for (int i = 0; i < *limit; i++)
        a[i] = 0;
}
