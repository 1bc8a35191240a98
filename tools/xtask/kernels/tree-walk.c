/* Building, searching and walking a binary search tree: pointers and recursion. */
#include "kernel.h"

struct node { struct node *left, *right; int key; };

KERNEL void insert(struct node **link, struct node *node) {
    while (*link) link = node->key < (*link)->key ? &(*link)->left : &(*link)->right;
    *link = node;
}

KERNEL int contains(const struct node *tree, int key) {
    if (!tree) return 0;
    if (key == tree->key) return 1;
    return contains(key < tree->key ? tree->left : tree->right, key);
}

KERNEL long weigh(const struct node *tree, int depth) {
    if (!tree) return 0;
    return weigh(tree->left, depth + 1) + (long)tree->key * depth + weigh(tree->right, depth + 1);
}

int main(void) {
    enum { N = 10000 };
    static struct node nodes[N];
    long result = 0;
    for (int round = 0; round < 60; round++) {
        struct node *root = NULL;
        for (int i = 0; i < N; i++) {
            nodes[i] = (struct node){.key = next_random() % (4 * N)};
            insert(&root, &nodes[i]);
        }
        for (int i = 0; i < 3 * N; i++) result += contains(root, next_random() % (4 * N));
        for (int depth = 0; depth < 40; depth++) result += weigh(root, depth);
    }
    printf("%ld\n", result);
}
