void fail(void);

int digit(int n) {
    if (n < 10) {
        if (n >= 100)
            fail();
        return n;
    }
    return 9;
}
