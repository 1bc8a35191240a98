int finish(int);
int inspect(int *);

int forward(int x) {
    return finish(x + 1);
}

int lend(int x) {
    return inspect(&x);
}
