int doubled(void) {
    int j = 0;
    for (int i = 0; i < 100; i++)
        j = 2 * i;
    return j;
}

int gauss(void) {
    int sum = 0;
    for (int i = 0; i < 100; i++)
        sum += i;
    return sum;
}
