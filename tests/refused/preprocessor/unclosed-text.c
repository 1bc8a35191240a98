char *greeting = "hello;
int next; /* never closed
