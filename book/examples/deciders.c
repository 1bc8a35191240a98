void ring(void);

int alarm_clock(int late, int x) {
    if (late)
        ring();
    if (x > 0)
        x = -x;
    return 0;
}
