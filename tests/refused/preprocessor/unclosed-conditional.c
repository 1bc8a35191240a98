#ifdef DEBUG
int level = 1;
#else
int level = 0;
