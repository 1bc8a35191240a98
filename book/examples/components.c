int is_odd(int n);
int decrement(int n) { return n - 1; }
int is_even(int n) { return n == 0 || is_odd(decrement(n)); }
int is_odd(int n) { return n != 0 && is_even(decrement(n)); }
int main(void) { return is_even(7); }
