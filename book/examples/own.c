#include <ctype.h>

static int is_vowel(int c) {
    return c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u';
}

int count_vowels(const char *text) {
    int count = 0;
    for (; *text; text++)
        count += is_vowel(tolower(*text));
    return count;
}

int depth(int n) {
    return n < 2 ? 0 : 1 + depth(n / 2) + count_vowels("glass");
}
