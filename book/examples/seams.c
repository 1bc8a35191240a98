int seams(int a, int b) {
    if (b == 0)
        return 0;
    return a * 5;
}
