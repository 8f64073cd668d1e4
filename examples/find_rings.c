/* cc find_rings.c $(pkg-config --cflags --libs ennring) -lm */
#include <ennring/ennring.h>
#include <math.h>
#include <stdio.h>

int main(void) {
    float x[20];
    float y[20];
    for (int i = 0; i < 20; i++) {
        x[i] = 10 + 5 * cosf(0.314F * (float)i);
        y[i] = 20 + 5 * sinf(0.314F * (float)i);
    }
    const int64_t offsets[] = {0, 20}; /* one event */
    ennring_hits hits = ENNRING_HITS_INIT;
    hits.n_events = 1;
    hits.offsets = offsets;
    hits.x = x;
    hits.y = y;

    ennring_options options = ENNRING_OPTIONS_INIT;
    options.config = "cbm";
    ennring_finder *finder;
    const ennring_rings *rings = NULL;
    ennring_error error;
    if (ennring_finder_create(&options, &finder, &error) ||
        ennring_find(finder, &hits, &rings, &error))
        fprintf(stderr, "%s\n", error.message);

    const ENNOutput event = ennring_event_rings(rings, 0);
    for (size_t i = 0; i < event.n_rings; i++)
        printf("ring at (%.2f, %.2f), r = %.2f cm, %d hits\n", event.x[i], event.y[i], event.r[i],
               event.n_hits[i]);
    ennring_finder_free(finder);
    return error.code;
}
