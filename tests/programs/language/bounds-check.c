/* An index past a known length stops the program. What C allows does not. */
//@ flags: -fbounds-check
//@ signal: 6
#include <stdio.h>
#include <stdlib.h>

struct text { int length; char letters[1]; };

int main(void) {
    int fixed[4] = {1, 2, 3, 4}, n = 3, sum = 0;
    for (int *p = &fixed[0]; p < &fixed[4]; p++) sum += *p;
    struct text *text = calloc(1, sizeof *text + 8);
    printf("%d %d\n", sum, text->letters[n]);

    int rows[2][n];
    for (int i = 0; i <= n; i++) printf("%d\n", rows[0][i] = fixed[i]);
}
