int work(int);

int maybe(int n) {
    if (n == 0)
        return 0;
    return work(n) + 1;
}
