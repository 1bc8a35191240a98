int numbers[160000];

int total(void) {
    int sum = 0;
    for (int i = 0; i < 160000; i++)
        sum += numbers[i];
    return sum;
}
