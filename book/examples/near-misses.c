int half(int x) { return x / 2; }
unsigned unsigned_half(unsigned x) { return x / 2; }

int grows(int x) { return x + 1 > x; }
int unsigned_grows(unsigned x) { return x + 1 > x; }

double plus_zero(double x) { return x + 0.0; }
