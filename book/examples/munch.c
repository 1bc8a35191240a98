int ratio(int total, int *count) {
    return total/*count;
}
