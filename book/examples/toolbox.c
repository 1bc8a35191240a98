int triple(int x) { return 3 * x; }
int never_called(int x) { return x * x - 1; }
