int check(void);
void fail(void);

void validate(int empty) {
    int ok = 0;
    if (!empty)
        ok = check();
    if (!ok)
        fail();
}
