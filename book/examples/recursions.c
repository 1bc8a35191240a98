unsigned gcd(unsigned a, unsigned b) {
    if (b == 0)
        return a;
    return gcd(b, a % b);
}

int factorial(int n) {
    if (n < 2)
        return 1;
    return n * factorial(n - 1);
}
