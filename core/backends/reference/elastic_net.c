/* A circle through the seed tightens onto its own hits as the tolerance shrinks. */
#include "core/backends/reference/steps.h"

static bool move_net(const Method *method, Net *net, const Moments *sum, float pull) {
    if (!solve_centre(net, sum))
        return false;
    const float fitted = sqrtf(net->x * net->x + net->y * net->y);
    if (!(fitted > 0.0F))
        return false;
    const float pulled = fitted + pull * (method->nominal_radius - fitted);
    net->r = CLAMPED(pulled, method->min_radius, method->max_radius);
    net->x *= net->r / fitted;
    net->y *= net->r / fitted;
    return true;
}

/* The net's weight is that of all the neighbours, from which the background follows. */
bool elastic_net(const Search *search, const Round *round, Net *net) {
    const Method *method = search->method;
    const Band disc = {.width = method->reach * method->reach};
    const Moments all = band_moments(search, disc);
    *net = (Net){.weight = all.weight};
    bool is_alive = move_net(method, net, &all, net_pull(method, round, 0));
    for (uint32_t i = 1; is_alive && i <= (uint32_t)method->net_iterations; i++) {
        const Tolerance tolerance = net_tolerance(method, i);
        const Band band = band_around(net, tolerance.per_radius * net->r + tolerance.fixed);
        const Moments sum = band_moments(search, band);
        is_alive = move_net(method, net, &sum, net_pull(method, round, i));
    }
    return is_alive;
}
