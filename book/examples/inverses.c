void inverses(float *a, int n) {
    for (int i = 0; i < n; i++)
        a[i] = a[i] != 0 ? 1 / a[i] : 0;
}
