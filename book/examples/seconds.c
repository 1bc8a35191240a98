int seconds(int days) {
    int per_hour = 3600;
    int per_day = 24 * per_hour;
    return days * per_day;
}

int padded(int x) {
    return (x + 2 + 3) * 8;
}
