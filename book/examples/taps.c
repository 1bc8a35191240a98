void filter(float *out, const float *in, const float *taps, int n, int count) {
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < count; k++) sum += taps[k] * in[i + k];
        out[i] = sum;
    }
}
