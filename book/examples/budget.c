int printf(const char *, ...);

void trace(int level, int x) {
    if (level > 2) {
        printf("x is %d\n", x);
        printf("twice that is %d\n", 2 * x);
        printf("its square is %d\n", x * x);
        printf("its cube is %d\n", x * x * x);
        printf("the level is %d\n", level);
    }
}

void quiet(int x) { trace(1, x); }
void unknown(int level, int x) { trace(level, x); }
void looping(int level, int n) {
    while (n--)
        trace(level, n);
}
