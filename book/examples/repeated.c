int square_of_sum(int x, int y) {
    return (x + y) * (y + x);
}

int scaled(int x, int y, int big) {
    int z = x * y;
    if (big)
        z += x * y;
    return z;
}
