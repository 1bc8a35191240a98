int collatz(unsigned n) {
    while (n != 1)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return 1;
}

int by_twos(unsigned n) {
    for (unsigned i = 0; i != n; i += 2)
        ;
    return 1;
}
