void left(int), right(int);

void alternate(int x, int y, int n) {
    for (int i = 0; i < n; i++) {
        if (i & 1)
            left(x * y);
        else
            right(x * y);
    }
}
