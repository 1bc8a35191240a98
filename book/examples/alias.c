int twins(int *p, int *q) {
    *p = 1;
    *q = 2;
    return *p;
}

int strangers(int *p, float *q) {
    *p = 1;
    *q = 2;
    return *p;
}
