/* Wide and Unicode literals, and names beyond ASCII. */
#include <stdio.h>
#include <uchar.h>
#include <wchar.h>

#define UNITS(array) do { \
        for (size_t i = 0; i < sizeof array / sizeof *array; i++) printf("%x ", (unsigned)array[i]); \
        puts(""); \
    } while (0)

int größe = 3;
static int 倍(int π) { return 2 * π; }

int main(void) {
    unsigned char narrow[] = u8"é\u20ac";
    char16_t sixteen[] = u"a" "é😀";
    char32_t thirty_two[6] = U"\U0001F600\x7fffffff";
    static wchar_t wide[] = "x" L"€\377";
    UNITS(narrow); UNITS(sixteen); UNITS(thirty_two); UNITS(wide);
    printf("%x %x %x %d %zu\n", u'€', U'😀', L'é', '\377', wcslen(L"größe"));
    printf("%d\n", 倍(gr\u00f6\u00dfe));
}
