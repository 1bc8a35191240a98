int status;
void notify(void);

void classify(int n) {
    status = 0;
    if (n < 0)
        status = -1;
    else
        status = 1;
}

void announce(void) {
    status = 0;
    notify();
    status = 1;
}
