double a[1000][1000];

void smooth(void) {
    for (int j = 0; j < 1000; j++)
        for (int i = 1; i < 1000; i++)
            a[i][j] += a[i - 1][j];
}
