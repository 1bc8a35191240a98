void triple(float *a, int n) {
    for (int i = 0; i < n; i++) a[i] *= 3;
}
