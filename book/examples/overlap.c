void from_ahead(int *a, int n) {
    for (int i = 0; i < n; i++) a[i] = a[i + 1] + 1;
}

void from_behind(int *a, int n) {
    for (int i = 0; i < n; i++) a[i + 1] = a[i] + 1;
}

void from_elsewhere(int *a, int *b, int n) {
    for (int i = 0; i < n; i++) a[i] = b[i] + 1;
}
