void copy_96(int *a, int *b) {
    for (int i = 0; i < 96; i++)
        a[i] = b[i];
}
