#include "core/tune/trends.h"

enum { FEWEST_TRACKS = 20, FEWEST_IN_BIN = 30 };

/* A stretch stands out by so many of its errors, and by this share of a width in the radius, or
 * this of the photons. */
#define SURE_ERRORS 5.0
#define RADIUS_CHANGE 0.3
#define PHOTON_CHANGE 0.1

static TrendBin joined(TrendBin one, TrendBin other) {
    return (TrendBin){one.count + other.count, one.weights + other.weights, one.sum + other.sum,
                      one.squares + other.squares};
}

static void add_value(Trend *trend, int64_t event, double value, double weight) {
    for (; (uint64_t)event >> (unsigned)trend->doublings >= TREND_BINS; trend->doublings++)
        for (size_t i = 0; i < TREND_BINS; i++)
            trend->bins[i] = 2 * i < TREND_BINS ? joined(trend->bins[2 * i], trend->bins[2 * i + 1])
                                                : (TrendBin){0};
    TrendBin *bin = &trend->bins[(uint64_t)event >> (unsigned)trend->doublings];
    *bin = joined(*bin, (TrendBin){1, weight, weight * value, weight * value * value});
}

double bin_mean(TrendBin bin) {
    return bin.count > 0 ? bin.sum / bin.weights : NAN;
}

double bin_error(const Trend *trend, TrendBin bin) {
    if (trend->has_errors)
        return 1 / sqrt(bin.weights);
    return bin.count > 1
               ? sqrt(fmax(bin.squares / bin.weights - pow(bin_mean(bin), 2), 0) / (bin.count - 1))
               : 0;
}

TrendBin whole_trend(const Trend *trend) {
    TrendBin whole = {0};
    for (size_t i = 0; i < TREND_BINS; i++)
        whole = joined(whole, trend->bins[i]);
    return whole;
}

static void fit_pending(Trends *trends, const Detector *detector, size_t index) {
    const IndexFit fit = index_fit(trends->pending[index].samples, trends->pending[index].count,
                                   &detector->radiators[index]);
    trends->refractivity[index].has_errors = true;
    if (fit.error < fit.refractivity)
        add_value(&trends->refractivity[index],
                  (trends->pending[index].first + trends->n_events) / 2, fit.refractivity,
                  1 / (fit.error * fit.error));
    trends->pending[index].count = 0;
}

static void add_track(Trends *trends, const Detector *detector, const Batch *batch, size_t track) {
    for (size_t i = 0; i < detector->n_radiators; i++) {
        size_t *count = &trends->pending[i].count;
        trends->pending[i].first = *count == 0 ? trends->n_events : trends->pending[i].first;
        *count += index_sample(batch, track, i, &trends->pending[i].samples[*count]);
        if (*count == TREND_TRACKS)
            fit_pending(trends, detector, i);
    }
}

void trends_add(Trends *trends, const Detector *detector, const Batch *batch) {
    const float *radii = batch->parts & PART_CORRECTED ? batch->corrected_r : batch->ring_r;
    for (size_t event = 0; event < batch->count[EVENTS]; event++, trends->n_events++) {
        const int64_t *rings = batch->ring_offsets + event;
        add_value(&trends->hits, trends->n_events, (double)batch_event_hits(batch, event).n_hits,
                  1);
        add_value(&trends->rings, trends->n_events, (double)(rings[1] - rings[0]), 1);
        for (int64_t ring = rings[0]; ring < rings[1]; ring++) {
            if ((batch->parts & PART_CLASS) && batch->ring_class[ring] > 0)
                continue;
            add_value(&trends->radius, trends->n_events, radii[ring], 1);
            add_value(&trends->photons, trends->n_events, batch->n_hits[ring], 1);
        }
        if (batch->parts & PART_PID)
            for (int64_t track = batch->track_offsets[event];
                 track < batch->track_offsets[event + 1]; track++)
                add_track(trends, detector, batch, (size_t)track);
    }
}

/* It names the stretch of bins that stands out most from the rest of the run. */
static bool judge_trend(const Trends *trends, const Trend *trend, const char *name, double harmless,
                        Findings *findings, Error *error) {
    const TrendBin whole = whole_trend(trend);
    const double spread = bin_error(trend, whole) * sqrt(whole.count);
    const int64_t width = (int64_t)ldexp(1, trend->doublings);
    struct {
        double errors, mean, others;
        Span span;
    } worst = {.errors = SURE_ERRORS};
    for (int64_t first = 0; first < TREND_BINS; first++) {
        TrendBin own = {0};
        for (int64_t last = first; last < TREND_BINS; last++) {
            own = joined(own, trend->bins[last]);
            if (own.count < FEWEST_IN_BIN || 2 * own.count > whole.count)
                continue;
            note_good(findings, CHECK_steadiness);
            const double others = (whole.sum - own.sum) / (whole.weights - own.weights);
            const double change = fabs(bin_mean(own) - others);
            const double errors =
                change / spread / sqrt(1 / own.count + 1 / (whole.count - own.count));
            if (change <= harmless || errors <= worst.errors)
                continue;
            worst.errors = errors, worst.mean = bin_mean(own), worst.others = others;
            worst.span = (Span){first * width, LESSER((last + 1) * width, trends->n_events) - 1};
        }
    }
    return worst.errors == SURE_ERRORS ||
           note_finding(findings, CHECK_steadiness, VERDICT_DOUBTFUL, worst.span, MEND_NOTHING,
                        error, "the rings' mean %s is %.4g, against %.4g in the rest of the run",
                        name, worst.mean, worst.others);
}

bool trends_end(Trends *trends, Findings *findings, Error *error) {
    const Detector *detector = findings->detector;
    for (size_t i = 0; i < detector->n_radiators; i++)
        if (trends->pending[i].count >= FEWEST_TRACKS)
            fit_pending(trends, detector, i);
    return judge_trend(trends, &trends->radius, "radius",
                       RADIUS_CHANGE * detector->model.method.hit_sigma, findings, error) &&
           judge_trend(trends, &trends->photons, "number of hits",
                       PHOTON_CHANGE * bin_mean(whole_trend(&trends->photons)), findings, error);
}
