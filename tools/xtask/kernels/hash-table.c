/* Counting keys in a growing hash table with open addressing. */
#include "kernel.h"

struct entry { uint32_t key, count; };
struct table { struct entry *entries; size_t capacity, used; };

static struct entry *find(struct table *table, uint32_t key) {
    size_t at = (key * 0x9e3779b97f4a7c15 >> 32) & (table->capacity - 1);
    while (table->entries[at].count && table->entries[at].key != key)
        at = (at + 1) & (table->capacity - 1);
    return &table->entries[at];
}

static void grow(struct table *table) {
    struct table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 16;
    table->entries = calloc(table->capacity, sizeof(struct entry));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].count) *find(table, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

KERNEL uint32_t count(struct table *table, uint32_t key) {
    if (4 * table->used >= 3 * table->capacity) grow(table);
    struct entry *entry = find(table, key);
    if (!entry->count) entry->key = key, table->used++;
    return ++entry->count;
}

int main(void) {
    unsigned result = 0;
    for (int round = 0; round < 60; round++) {
        struct table table = {0};
        for (int i = 0; i < 400000; i++) {
            uint32_t key = next_random() % 20000;
            result += count(&table, key * key);
        }
        free(table.entries);
    }
    printf("%u\n", result);
}
