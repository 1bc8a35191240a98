struct point { int x, y; };

int length(struct point p, const int scale) {
    scale = 2;
    int squared = p.x * p.x + p.z * p.z;
    return sqared + p;
}
