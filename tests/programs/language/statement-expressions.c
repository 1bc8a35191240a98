/* GNU C's expressions: statements with a value, `typeof`, `__auto_type` and `a ?: b`. */
#include <stdio.h>

#define MAX(a, b) ({ __auto_type left = (a); typeof(b) right = (b); left > right ? left : right; })
#define FIND(array, wanted) ({ __label__ found; int at = 0; \
    for (; at < 4; at++) if (array[at] == (wanted)) goto found; \
    at = -1; found: at; })

struct pair { int a, b; };
static int sum(struct pair p, struct pair q) { return p.a + q.a; }
static int early(int n) { return 1 + ({ if (n) return -n; 10; }); }

int main(void) {
    int i = 3, values[4] = {5, 6, 7, 8}, total = 0;
    printf("%g\n", MAX(i++, 2.5));
    printf("%d %d %d\n", i, FIND(values, 7), FIND(values, 9));
    printf("%d %d\n", early(0), early(4));
    for (i = 0; i < 10; i++) total += 100 + ({ if (i == 1) continue; if (i == 3) break; i; });
    printf("%d %d\n", total, sum(({ struct pair p = {1}; p; }), ({ struct pair p = {20}; p; })));
    printf("%d\n", i-- ?: 50);
    printf("%d %d\n", i, i - 2 ?: 50);
    i ? (void)0 : ({ puts("never"); (void)0; });
}
