#define MAX(a, b) ((a) > (b) ? (a) : (b))
int top = MAX(1, 2, 3);
