#define SQUARE(x) x * x
SQUARE(n + 1)
