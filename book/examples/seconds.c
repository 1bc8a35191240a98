int seconds(int days) {
    int per_day = 24 * 60 * 60;
    return days * per_day;
}

int padded(int x) {
    return (x + 2 + 3) * 8;
}
