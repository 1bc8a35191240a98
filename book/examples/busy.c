void left(int), right(int);

void either(int x, int y, int c) {
    if (c)
        left(x * y);
    else
        right(x * y);
}
