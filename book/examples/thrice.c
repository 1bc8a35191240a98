int weigh(int x) {
    int powers[3] = { 1, x, x * x };
    int sum = 0;
    for (int k = 0; k < 3; k++)
        sum += powers[k];
    return sum;
}
