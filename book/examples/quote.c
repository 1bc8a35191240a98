#define LIMIT 64
#define QUOTE(x) #x
#define VALUE(x) QUOTE(x)
#define GLUE(a, b) a ## b

QUOTE(LIMIT)
VALUE(LIMIT)
GLUE(LI, MIT)
GLUE(, int)
