int lookup(int *table, unsigned a, unsigned b) {
    return table[a & b];
}

long low_half(__int128 a, __int128 b) {
    return a ^ b;
}
