/* Release the seed, and fit centre and radius to the hits near the circle. */

INLINE Net free_fit(const Method *method, const Event *event, const Grid *grid,
                    const Neighbours *near, Net net) {
    for (uint fit = 0; fit < (uint)method->free_fits; fit++) {
        Moments sum =
            band_moments(event, grid, near, FREE, band_around(&net, method->free_tolerance));
        /* About the weighted mean, the free radius drops out and the centre is found as before. */
        const SeedFloats per_weight = 1.0F / sum.total;
        const SeedFloats mean_lx = sum.lx * per_weight, mean_ly = sum.ly * per_weight;
        sum.lx_lx -= mean_lx * sum.lx;
        sum.lx_ly -= mean_lx * sum.ly;
        sum.ly_ly -= mean_ly * sum.ly;
        sum.lx_q -= mean_lx * sum.q;
        sum.ly_q -= mean_ly * sum.q;
        solve_centre(&net, &sum);
        net.excess = sum.q * per_weight - 2.0F * (net.x * mean_lx + net.y * mean_ly);
        net.r = sqrt(net.excess + net.x * net.x + net.y * net.y);
        net.weight = sum.weight;
        net.is_alive &= (net.r >= method->min_radius) & (net.r <= method->max_radius);
    }
    return net;
}
