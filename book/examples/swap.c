long pair(long first, long second);

long swapped(long a, long b) {
    return pair(b, a);
}
