/* A ring's light on the hits around it. */
#include "core/backends/reference/steps.h"

Shape look_at_ring(Search *search, const Ring *ring) {
    search->method = &search->model->classes[ring->ring_class];
    const Shape shape = shape_of(search->method, ring);
    look_around(search, shape.x, shape.y, shape.extent);
    return shape;
}

HOT_LOOP static void light_nearby(Search *search, const Shape *shape) {
    for (size_t i = 0; i < search->nearby.count; i++) {
        Hit *hit = &search->hits.items[search->nearby.items[i]];
        hit->light += light_at(shape, hit).light;
    }
}

void add_light(Search *search, const Shape *shape) {
    light_nearby(search, shape);
}

void renew_light(Search *search) {
    for (size_t slot = 0; slot < search->hits.count; slot++)
        search->hits.items[slot].light = 0.0F;
    for (size_t i = 0; i < search->rings.count; i++) {
        const Shape shape = look_at_ring(search, &search->rings.items[i]);
        add_light(search, &shape);
    }
}
