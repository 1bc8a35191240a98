int idle(int n) {
    for (int i = 0; i < n; i++)
        ;
    return 1;
}
