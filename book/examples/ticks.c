void tick(int);

void count(int n) {
    for (int i = 0; i < n; i++)
        tick(i);
}
