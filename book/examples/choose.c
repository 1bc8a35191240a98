int choose(int flag) {
    int x = 1;
    if (flag)
        x = 2;
    return x;
}
