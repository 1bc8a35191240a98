double a[1000][1000];

void slant(void) {
    for (int j = 0; j < 999; j++)
        for (int i = 1; i < 1000; i++)
            a[i][j] = a[i - 1][j + 1] / 2;
}
