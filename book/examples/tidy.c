void trace(void), work(void);

void job(void) {
    int verbose = 0;
    if (verbose)
        trace();
    work();
}
