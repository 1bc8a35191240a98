int average(int total, int count) {
    int spare;
    return totla / count;
}
