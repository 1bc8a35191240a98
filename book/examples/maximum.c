int max(int a, int b) {
    if (a > b)
        return a;
    return b;
}

int at_least_zero(int x) {
    return max(x, 0);
}

int seven(void) {
    return max(3, 7);
}
