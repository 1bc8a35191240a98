int area(int width, int height);
long area(int width, int height) { return width * height; }

int pick(int n) {
    switch (n) {
    case 1: return 10;
    case 2 - 1: return 20;
    }
    goto done;
}
