#include "core/run/trust.h"

#include "core/analysis/compare.h"
#include "core/analysis/simulate/simulate.h"
#include "core/backends/reference/reference.h"

#include <stdlib.h>

/* Some drivers go wrong only in long loops, so a few events are piles of so many hits. */
enum { PLAIN_EVENTS = 12, PILES = 4, PILE_HITS = 1200, MOST_TOY_EVENTS = 1000 };

/* Where division is not exact, a choice between two near equals may fall the other way. */
enum { MOST_INEXACT_EVENTS = 2 };
#define INEXACT_TOLERANCE 0.01

bool is_tested_driver(const ennring_device *device) {
    return strcmp(device->platform, "NVIDIA CUDA") == 0 ||
           strcmp(device->platform, "Oclgrind") == 0 ||
           (strcmp(device->platform, "Portable Computing Language") == 0 && device->is_cpu);
}

bool check_known_faults(const ennring_device *device, Error *error) {
    return strcmp(device->platform, "rusticl") != 0 || !device->is_cpu ||
           FAIL(error, ENNRING_ERROR_DEVICE,
                "the driver rusticl gives wrong rings on %s, since it cuts long loops short; "
                "install PoCL instead",
                device->name);
}

static bool add_hits(Batch *events, ENNInput hits, Error *error) {
    const size_t first = events->count[HITS];
    if (!batch_resize(events, HITS, first + hits.n_hits, error))
        return false;
    for (size_t hit = 0; hit < hits.n_hits; hit++)
        events->x[first + hit] = hits.x[hit], events->y[first + hit] = hits.y[hit];
    return true;
}

static bool pile_up(const Batch *toy, Batch *events, Error *error) {
    bool ok = batch_reset(events, PART_ID | PART_ORIGIN | PART_HITS, error);
    size_t next = 0;
    for (size_t event = 0; ok && event < PLAIN_EVENTS + PILES; event++) {
        const size_t end = events->count[HITS] + (event < PLAIN_EVENTS ? 1 : PILE_HITS);
        while (ok && next < toy->count[EVENTS] && events->count[HITS] < end)
            ok = add_hits(events, batch_event_hits(toy, next++), error);
        ok = ok && batch_close_event(events, (int64_t)event, error);
    }
    return ok;
}

static bool simulate(const Finder *finder, Batch *toy, Error *error) {
    Config *config = memory_new(1, sizeof *config, error);
    if (!config)
        return false;
    *config = finder->config;
    config_convert(config, finder->detector.unit);
    const ennring_beam beam = {sizeof beam, .n_events = MOST_TOY_EVENTS, .seed = 1};
    const BatchLimit limit = {MOST_TOY_EVENTS, (size_t)2 * (PLAIN_EVENTS + PILES) * PILE_HITS,
                              NULL};
    Source *source = simulator_open(config, beam, error);
    const bool ok = source && batch_reset(toy, PART_ID | PART_ORIGIN | PART_HITS, error) &&
                    source_gather(source, toy, limit, error);
    source_free(source);
    free(config);
    return ok;
}

static bool search(const Finder *finder, Backend *backend, const Batch *toy, Batch *results,
                   Error *error) {
    return pile_up(toy, results, error) &&
           batch_add_parts(results, finder_parts(finder) & FOUND_PARTS, error) &&
           backend->find(backend, 0, &finder->detector.model, results, error);
}

static bool judge(const Finder *finder, const ennring_device *device, const Batch *own,
                  const Batch *expected, Error *error) {
    const double tolerance =
        device->is_exact ? 0 : INEXACT_TOLERANCE * fmax(finder->config.finder.hit_sigma, 1);
    char difference[256];
    size_t n_wrong = 0;
    for (size_t event = 0; event < own->count[EVENTS]; event++)
        n_wrong += !events_agree((EventAt){own, event}, (EventAt){expected, event}, tolerance,
                                 difference, sizeof difference);
    return n_wrong <= (device->is_exact ? 0 : MOST_INEXACT_EVENTS) ||
           FAIL(error, ENNRING_ERROR_DEVICE,
                "the driver %s gives wrong rings on %s: %zu of %zu test events differ from the "
                "reference finder's",
                device->platform, device->name, n_wrong, own->count[EVENTS]);
}

bool check_driver(const Finder *finder, const ennring_device *device, Backend *backend,
                  Error *error) {
    Batch toy = {0};
    Batch own = {0};
    Batch expected = {0};
    const bool ok = simulate(finder, &toy, error) && search(finder, backend, &toy, &own, error) &&
                    search(finder, &REFERENCE_BACKEND, &toy, &expected, error) &&
                    judge(finder, device, &own, &expected, error);
    batch_free(&toy);
    batch_free(&own);
    batch_free(&expected);
    return ok;
}
