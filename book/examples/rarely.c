void report(int bytes);

void finish(int count, int size, int failed) {
    int bytes = count * size;
    if (failed)
        report(bytes);
}
