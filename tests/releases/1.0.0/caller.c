/* A program of release 1.0.0, which uses all of its header: caller PRESET.ini < hits
 * It reads one event as lines "x y t", and prints a line for each ring. */
#include "include/ennring/ennring.h"

#include <stdio.h>

enum { MOST_HITS = 4096 };

int main(int argc, char **argv) {
    static float x[MOST_HITS], y[MOST_HITS];
    static double t[MOST_HITS];
    int64_t offsets[] = {0, 0};
    for (int64_t *n = &offsets[1];
         *n < MOST_HITS && scanf("%f %f %lf", x + *n, y + *n, t + *n) == 3;)
        ++*n;
    const char *const settings[] = {"min_hits=6"};
    /* What follows the struct must not be read. */
    struct {
        ennring_options options;
        long beyond[4];
    } padded = {{sizeof(ennring_options), argv[argc - 1], settings, 1, "cm", "cpu", 1, 1, 1, 1},
                {-1, -1, -1, -1}};
    const ennring_hits hits = {sizeof hits, 1, offsets, x, y, t};
    ennring_finder *finder;
    const ennring_rings *all;
    ennring_error error;
    if (ennring_finder_create(&padded.options, &finder, &error) ||
        ennring_find(finder, &hits, &all, &error))
        return puts(error.message), error.code;
    const ENNOutput own = ennring_event_rings(all, 0);
    printf("%s %zu %d %d\n", ennring_version(), ennring_event_hits(&hits, 0).n_hits, own.status,
           *ennring_finder_device(finder) != '\0');
    for (size_t i = 0; i < own.n_rings; i++)
        printf("%.9g %.9g %.9g %.9g %.9g %d %d %.17g %u %.9g %.9g %d %.9g %.9g %d\n", own.x[i],
               own.y[i], own.r[i], own.chi2[i], own.score[i], own.n_hits[i], own.n_own[i],
               all->t[i], own.hit_index[own.hit_offsets[i]], all->fit_x[i], all->fit_prob[i],
               all->fit_status[i], all->ellipse_x[i], all->ellipse_chi2[i], all->ellipse_status[i]);
    ennring_finder_free(finder);
    return 0;
}
