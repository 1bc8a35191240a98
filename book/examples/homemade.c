void step(int i);

void with_goto(int n) {
    int i = 0;
again:
    step(i);
    if (++i < n)
        goto again;
}
