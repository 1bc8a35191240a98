struct pair { int a[2]; int b; };

int f(int x) {
    struct pair s = { 1, 2, 3, .a[1] = x, 5 };
    return s.b;
}
