struct node { long key; struct node *next; } nodes[4];

unsigned char wrapped = 200 + 100;
int rounded = 16777216.0f + 1;
int safe = 0 && 1 / 0;
struct node **link = &nodes[2].next;
