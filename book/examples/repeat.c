void tick(void);

void repeat(int n) {
    while (n--)
        tick();
}
