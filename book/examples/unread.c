#include <stdlib.h>
#include <string.h>

int scratch(int n) {
    char *buffer = malloc(n);
    if (buffer == NULL)
        return -1;
    memset(buffer, 0, n);
    free(buffer);
    return 0;
}
