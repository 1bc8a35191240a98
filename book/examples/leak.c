void watch(int *place);
void tick(void);

int leaked(void) {
    int secret = 7;
    watch(&secret);
    int before = secret;
    tick();
    return secret - before;
}
