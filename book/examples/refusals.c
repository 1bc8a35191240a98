__attribute__((noinline)) int apart(int x) { return x + 1; }
__attribute__((weak)) int hook(int x) { return x; }
int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

int all(int x) { return apart(x) + hook(x) + fib(x); }
