/* Weighted sums over the unexplained hits within reach of a seed. */
#include "core/backends/reference/steps.h"

HOT_LOOP static void keep_within_reach(Search *search, const Hit *seed) {
    const float reach2 = search->method->reach * search->method->reach;
    size_t count = 0;
    for (size_t i = 0; i < search->nearby.count; i++) {
        const Hit *hit = &search->hits.items[search->nearby.items[i]];
        const float lx = hit->x - seed->x;
        const float ly = hit->y - seed->y;
        const float q = fmaf(lx, lx, ly * ly);
        if (hit == seed)
            search->seed_among_neighbours = count;
        if (hit->is_unexplained && q < reach2)
            search->neighbours.items[count++] = (SeedHit){lx, ly, q};
    }
    search->neighbours.count = count;
}

void find_neighbours(Search *search, const Hit *seed) {
    look_around(search, seed->x, seed->y, search->method->reach);
    keep_within_reach(search, seed);
}

/* A hit's residual is 2 r times its distance from the circle, to first order. */
Band band_around(const Net *net, float tolerance) {
    return (Band){-2.0F * net->x, -2.0F * net->y, net->excess, 2.0F * net->r * tolerance};
}

HOT_LOOP static Moments sum_neighbours(const SeedHit *hits, size_t count, Band band) {
    const float plateau = PLATEAU * band.width;
    Moments sum = {0};
    for (const SeedHit *hit = hits; hit < hits + count; hit++) {
        const float e =
            fmaf(band.per_lx, hit->lx, fmaf(band.per_ly, hit->ly, hit->q - band.excess));
        const float inside = band.width - fabsf(e);
        const float weight = CLAMPED(inside, 0.0F, plateau);
        const float weight_lx = weight * hit->lx;
        const float weight_ly = weight * hit->ly;
        sum.total += weight;
        sum.lx += weight_lx;
        sum.ly += weight_ly;
        sum.q = fmaf(weight, hit->q, sum.q);
        sum.lx_lx = fmaf(weight_lx, hit->lx, sum.lx_lx);
        sum.lx_ly = fmaf(weight_lx, hit->ly, sum.lx_ly);
        sum.lx_q = fmaf(weight_lx, hit->q, sum.lx_q);
        sum.ly_q = fmaf(weight_ly, hit->q, sum.ly_q);
    }
    sum.ly_ly = sum.q - sum.lx_lx;
    sum.weight = sum.total / plateau;
    return sum;
}

Moments band_moments(const Search *search, Band band) {
    return sum_neighbours(search->neighbours.items, search->neighbours.count, band);
}

/* Moves the centre to the minimum of the weighted sum of (q - 2 l.c)^2. */
bool solve_centre(Net *net, const Moments *sum) {
    const float determinant = sum->lx_lx * sum->ly_ly - sum->lx_ly * sum->lx_ly;
    const float trace = sum->lx_lx + sum->ly_ly;
    if (!(determinant > FLATNESS_LIMIT * trace * trace))
        return false;
    const float scale = 0.5F / determinant;
    net->x = (sum->lx_q * sum->ly_ly - sum->ly_q * sum->lx_ly) * scale;
    net->y = (sum->ly_q * sum->lx_lx - sum->lx_q * sum->lx_ly) * scale;
    return true;
}
