int first(int a) {
    int b = a + ;
    return b
}

struct point { int x int y; };

int second(void) {
    return first(1, );
}
