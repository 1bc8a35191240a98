struct point { float x, y; int id; };
struct big { long a, b, c; };

long scalars(int a, double b, long c) { return a + b + c; }
int small(struct point p) { return p.id; }
long large(struct big b) { return b.c; }
struct big make(long n) { return (struct big){n, n, n}; }
