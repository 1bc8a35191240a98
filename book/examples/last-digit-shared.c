int pop_digit(int *number, int base) {
    int n = *number;
    int quotient = n / base;
    *number = quotient;
    return n - quotient * base;
}
