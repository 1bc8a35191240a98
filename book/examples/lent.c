void read_into(int *);

int next(void) {
    int kept = 1, lent = 0;
    read_into(&lent);
    return kept + lent;
}
