int table[16];

int masked(int i) { return table[i & 15]; }
int hashed(unsigned h) { return table[h % 16]; }
int signed_hash(int h) { return table[h % 16]; }
int half_tested(int i) { return i < 16 ? table[i] : 0; }
int tested(int i) { return i >= 0 && i < 16 ? table[i] : 0; }
