long next(char c) {
    return c + 1;
}
