#include <string.h>

void read_password(char *into);

void log_in(void) {
    char password[64];
    read_password(password);
    memset(password, 0, sizeof password);
}
