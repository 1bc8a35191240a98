struct size { int width, height; };

int area(int w, int h) {
    struct size s;
    s.width = w;
    s.height = h;
    return s.width * s.height;
}
