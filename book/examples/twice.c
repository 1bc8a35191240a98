int spread(int a, int b) {
    return (a + b) * (a + b) - b;
}
