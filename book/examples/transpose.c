void transpose(int n, float *to, float *from) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            to[i*n + j] = from[j*n + i];
}
