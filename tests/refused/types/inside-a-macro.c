#define FIRST(list) ((list)->head)
#define SECOND(list) (FIRST(list)->next)

struct list { int head; };

int second(struct list *list) { return SECOND(list); }
