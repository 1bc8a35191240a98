int add_element(int sum, int *a, long i) {
    return sum + a[i + 2];
}
