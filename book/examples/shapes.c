struct shape;
struct methods { int (*area)(const struct shape *); };
struct shape { const struct methods *methods; int side; };

static int square_area(const struct shape *s) { return s->side * s->side; }
static const struct methods square_methods = { square_area };

int floor_space(int side) {
    struct shape room = { &square_methods, side };
    return room.methods->area(&room);
}
