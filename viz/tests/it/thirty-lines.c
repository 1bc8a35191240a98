#include <string.h>
int parse(const char *s, int *out, int max) {
    int count = 0, value = 0, sign = 1, in_number = 0;
    for (size_t i = 0; i <= strlen(s); i++) {
        char c = s[i];
        if (c >= '0' && c <= '9') {
            value = value * 10 + (c - '0');
            in_number = 1;
        } else if (c == '-' && !in_number) {
            sign = -sign;
        } else {
            if (in_number) {
                if (count == max)
                    return -1;
                out[count++] = sign * value;
            }
            value = in_number = 0;
            sign = 1;
        }
    }
    for (int i = 1; i < count; i++) {
        int key = out[i], j = i - 1;
        while (j >= 0 && out[j] > key) {
            out[j + 1] = out[j];
            j--;
        }
        out[j + 1] = key;
    }
    for (int i = 0; i < count; i++)
        out[i] *= 3;
    return count;
}
