unsigned tenth(unsigned x) { return x / 10; }
int quarter(int x) { return x / 4; }
