/* Release the seed, and fit centre and radius to the hits near the circle. */
#include "core/backends/reference/steps.h"

bool free_fit(const Search *search, Net *net) {
    const Method *method = search->method;
    for (uint32_t fit = 0; fit < (uint32_t)method->free_fits; fit++) {
        Moments sum = band_moments(search, band_around(net, method->free_tolerance));
        /* About the weighted mean, the free radius drops out and the centre is found as before. */
        const float per_weight = 1.0F / sum.total;
        const float mean_lx = sum.lx * per_weight;
        const float mean_ly = sum.ly * per_weight;
        sum.lx_lx -= mean_lx * sum.lx;
        sum.lx_ly -= mean_lx * sum.ly;
        sum.ly_ly -= mean_ly * sum.ly;
        sum.lx_q -= mean_lx * sum.q;
        sum.ly_q -= mean_ly * sum.q;
        if (!solve_centre(net, &sum))
            return false;
        net->excess = sum.q * per_weight - 2.0F * (net->x * mean_lx + net->y * mean_ly);
        net->r = sqrtf(net->excess + net->x * net->x + net->y * net->y);
        net->weight = sum.weight;
        if (!(net->r >= method->min_radius && net->r <= method->max_radius))
            return false;
    }
    return true;
}
