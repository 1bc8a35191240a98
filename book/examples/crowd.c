long mix(long a, long b, long c) {
    long sum = a + b;
    long product = sum * c;
    long difference = product - a;
    return difference ^ sum;
}
