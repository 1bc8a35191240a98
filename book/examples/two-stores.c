int mode;

int choose_mode(int fast) {
    if (fast)
        mode = 2;
    else
        mode = 1;
    return mode;
}
