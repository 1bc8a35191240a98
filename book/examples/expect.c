void slow(void), fast(void);

void step(int full) {
    if (__builtin_expect(full, 0))
        slow();
    else
        fast();
}
