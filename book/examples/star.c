typedef int a;
void f(void) { a * b; }
void g(int a, int b) { a * b; }
