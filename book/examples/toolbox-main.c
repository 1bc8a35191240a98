int triple(int x);

int main(void) { return triple(14) != 42; }
