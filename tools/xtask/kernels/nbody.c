/* Gravity between a few bodies: floating-point arithmetic on the fields of structures. */
#include <math.h>

#include "kernel.h"

struct body { double position[3], velocity[3], mass; };

KERNEL void advance(struct body *bodies, int count, double dt) {
    for (int i = 0; i < count; i++)
        for (int j = i + 1; j < count; j++) {
            struct body *a = &bodies[i], *b = &bodies[j];
            double apart[3], squared = 0.01;
            for (int k = 0; k < 3; k++) {
                apart[k] = a->position[k] - b->position[k];
                squared += apart[k] * apart[k];
            }
            double pull = dt / (squared * sqrt(squared));
            for (int k = 0; k < 3; k++) {
                a->velocity[k] -= apart[k] * b->mass * pull;
                b->velocity[k] += apart[k] * a->mass * pull;
            }
        }
    for (int i = 0; i < count; i++)
        for (int k = 0; k < 3; k++) bodies[i].position[k] += dt * bodies[i].velocity[k];
}

int main(void) {
    enum { COUNT = 12 };
    static struct body bodies[COUNT];
    for (int i = 0; i < COUNT; i++) {
        for (int k = 0; k < 3; k++) bodies[i].position[k] = next_random() % 1000 / 100.0;
        bodies[i].mass = 1 + next_random() % 10;
    }
    for (int step = 0; step < 600000; step++) advance(bodies, COUNT, 0.0001);
    printf("%a %a\n", bodies[0].position[0], bodies[COUNT - 1].velocity[2]);
}
