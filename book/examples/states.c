int width, height;

int resize(int tall) {
    width = 80;
    if (tall)
        height = 50;
    return width;
}
