float float_sum(float *a, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++) sum += a[i];
    return sum;
}

void every_other(int *a, int n) {
    for (int i = 0; i < n; i++) a[2 * i] = 0;
}

void clamp(int *a, int n) {
    for (int i = 0; i < n; i++) a[i] = a[i] < 0 ? 0 : a[i];
}
