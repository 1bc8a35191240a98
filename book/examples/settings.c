static int scale = 8;
static int last_input;

int convert(int x) {
    last_input = x;
    return x * scale;
}
