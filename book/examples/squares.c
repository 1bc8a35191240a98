int sum_of_squares(int *a) {
    int sum = 0;
    for (int i = 0; i < 4; i++)
        sum += a[i] * a[i];
    return sum;
}
