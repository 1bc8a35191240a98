struct list { long length; int items[8]; };

void put(struct list *p, long i) {
    p->items[i] = 7;
}
