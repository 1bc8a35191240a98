int ready(void);

void wait_until_ready(void) {
    int tries = 0;
    while (!ready())
        tries++;
}
