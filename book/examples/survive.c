void fill(int *);

int survive(int kept) {
    int buffer[4];
    fill(buffer);
    return kept + buffer[0];
}
