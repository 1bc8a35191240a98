int table[8];

int *pick(int i) {
    table[i] = sizeof table;
    return table + 1;
}
