struct point { float x, y, z, w; };

void step(struct point *p, struct point *speed, float time) {
    p->x += time * speed->x;
    p->y += speed->y * time;
    p->z += time * speed->z;
    p->w += time * speed->w;
}
