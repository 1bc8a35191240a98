typedef unsigned char byte;

void mix(byte *restrict out, const byte *a, const byte *b, int n, int share) {
    for (int i = 0; i < n; i++)
        out[i] = (a[i] * share + b[i] * (256 - share)) >> 8;
}

void add_light(byte *restrict out, const byte *a, const byte *b, int n) {
    for (int i = 0; i < n; i++) {
        int sum = a[i] + b[i];
        if (sum > 255) sum = 255;
        out[i] = sum;
    }
}
