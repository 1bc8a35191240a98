struct mixed { char c; int a : 20; int b : 8; short s; };

int size(void) { return sizeof(struct mixed); }
int get_a(struct mixed *p) { return p->a; }
int get_b(struct mixed *p) { return p->b; }
