/* A circle through the seed tightens onto its own hits as the tolerance shrinks. */

INLINE void move_net(const Method *method, Net *net, const Moments *sum, float pull) {
    solve_centre(net, sum);
    const SeedFloats fitted = sqrt(net->x * net->x + net->y * net->y);
    const SeedFloats pulled = fitted + pull * (method->nominal_radius - fitted);
    net->is_alive &= fitted > 0.0F;
    net->r = CLAMPED(pulled, method->min_radius, method->max_radius);
    const SeedFloats scale = net->r / fitted;
    net->x *= scale;
    net->y *= scale;
}

/* The net's weight is that of all the neighbours, from which the background follows. */
INLINE Net elastic_net(const Method *method, const Round *round, const Event *event,
                       const Grid *grid, const Neighbours *near) {
    const Band disc = {0.0F, 0.0F, 0.0F, near->reach2};
    const Moments all = band_moments(event, grid, near, DISC, disc);
    Net net = {0.0F, 0.0F, 0.0F, 0.0F, all.weight, -1};
    move_net(method, &net, &all, net_pull(method, round, 0));
    for (uint iteration = 1; iteration <= (uint)method->net_iterations; iteration++) {
        const Tolerance tolerance = net_tolerance(method, iteration);
        const Band band = band_around(&net, tolerance.per_radius * net.r + tolerance.fixed);
        const Moments sum = band_moments(event, grid, near, PINNED, band);
        move_net(method, &net, &sum, net_pull(method, round, iteration));
    }
    return net;
}
