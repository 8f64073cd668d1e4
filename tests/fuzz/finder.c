/* The finder. The kernels, given the hits in reverse, must find the reference finder's rings.
 * The first byte picks the preset and whether there are times. Each four bytes after it are a
 * pixel, a ring of pixels, or a hit whose x is any float. */
#include "tests/fuzz/fuzz.h"

#include <ennring/ennring.h>
#include <math.h>

enum { MOST_HITS = 1500, N_PRESETS = 3 };

typedef struct {
    float x[MOST_HITS], y[MOST_HITS];
    double t[MOST_HITS];
    size_t count;
} Event;

static void add_hit(Event *event, float x, float y, double t) {
    if (event->count == MOST_HITS)
        return;
    event->x[event->count] = x;
    event->y[event->count] = y;
    event->t[event->count++] = t;
}

static void add_record(Event *event, const uint8_t *record, float pitch) {
    const float x = (float)(int8_t)record[1];
    const float y = (float)(int8_t)record[2];
    const int time = record[0] / 4;
    if (record[0] % 4 == 0) {
        add_hit(event, x * pitch, y * pitch, time);
    } else if (record[0] % 4 == 1) {
        float any;
        memcpy(&any, record, sizeof any);
        add_hit(event, any, y * pitch, any);
    } else {
        const float r = (float)(record[3] % 16);
        for (int i = 0; i < 4 + record[3] / 8; i++)
            add_hit(event, roundf(x + r * cosf(2.4F * (float)i)) * pitch,
                    roundf(y + r * sinf(2.4F * (float)i)) * pitch, time);
    }
}

static const ennring_rings *find(size_t preset, bool uses_kernels, const Event *event,
                                 bool has_times) {
    static const char *const PRESETS[N_PRESETS] = {"cbm", "mrich", "na62"};
    static ennring_finder *finders[N_PRESETS][2];
    const ennring_options options = {sizeof options,
                                     PRESETS[preset],
                                     .cores = 1,
                                     .ellipse = 1,
                                     .device = uses_kernels ? "cpu" : "reference",
                                     .lenient = 1};
    ennring_finder **finder = &finders[preset][uses_kernels];
    REQUIRE(*finder || ennring_finder_create(&options, finder, NULL) == ENNRING_OK);
    const int64_t offsets[] = {0, (int64_t)event->count};
    const ennring_hits hits = {sizeof hits, 1,        offsets,
                               event->x,    event->y, has_times ? event->t : NULL};
    const ennring_rings *rings;
    REQUIRE(ennring_find(*finder, &hits, &rings, NULL) == ENNRING_OK);
    return rings;
}

static void check_ring(const ennring_rings *one, const ennring_rings *other, size_t ring,
                       size_t n_hits) {
    REQUIRE(one->x[ring] == other->x[ring] && one->y[ring] == other->y[ring]);
    REQUIRE(one->r[ring] == other->r[ring] && one->r[ring] > 0);
    REQUIRE(one->chi2[ring] == other->chi2[ring] && one->score[ring] == other->score[ring]);
    REQUIRE(one->n_hits[ring] == other->n_hits[ring]);
    REQUIRE(!one->t || one->t[ring] == other->t[ring]);
    REQUIRE((one->fit_status[ring] == ENNRING_FIT_GOOD) == !isnan(one->fit_r[ring]));
    REQUIRE((one->ellipse_status[ring] == ENNRING_FIT_GOOD) == !isnan(one->ellipse_a[ring]));
    const int64_t first = one->hit_offsets[ring];
    const int64_t last = one->hit_offsets[ring + 1] - 1;
    for (int64_t i = first; i <= last; i++)
        REQUIRE(one->hit_index[i] == n_hits - 1 - other->hit_index[first + last - i]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const float PITCHES[N_PRESETS] = {0.6125F, 0.6625F, 18};
    static Event event;
    static Event reversed;
    if (size == 0)
        return 0;
    const size_t preset = data[0] % N_PRESETS;
    event.count = reversed.count = 0;
    for (size_t at = 1; at + 4 <= size; at += 4)
        add_record(&event, data + at, PITCHES[preset]);
    for (size_t hit = event.count; hit-- > 0;)
        add_hit(&reversed, event.x[hit], event.y[hit], event.t[hit]);

    const ennring_rings *one = find(preset, false, &event, data[0] > 127);
    const ennring_rings *other = find(preset, true, &reversed, data[0] > 127);
    REQUIRE(one->status[0] == other->status[0] && one->n_rings == other->n_rings);
    for (size_t ring = 0; ring < one->n_rings; ring++)
        check_ring(one, other, ring, event.count);
    return 0;
}
