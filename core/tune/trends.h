/* Some means along a run, in bounded memory. */
#ifndef ENNRING_TUNE_TRENDS_H
#define ENNRING_TUNE_TRENDS_H

#include "core/run/watch/findings.h"
#include "core/run/watch/index_fit.h"

enum { TREND_BINS = 48, TREND_TRACKS = 100 };

typedef struct {
    double count, weights, sum, squares;
} TrendBin;

/* Its bins are 2^doublings events wide. */
typedef struct {
    TrendBin bins[TREND_BINS];
    int doublings;
    bool has_errors; /* its values came with them */
} Trend;

double bin_mean(TrendBin bin);
double bin_error(const Trend *trend, TrendBin bin);
TrendBin whole_trend(const Trend *trend);

/* The radius, which is the corrected one, and the photons are of the first class. Zero it at first.
 */
typedef struct {
    int64_t n_events;
    Trend hits, rings, radius, photons, refractivity[MOST_RADIATORS];
    struct {
        IndexSample samples[TREND_TRACKS];
        size_t count;
        int64_t first;
    } pending[MOST_RADIATORS];
} Trends;

/* The batch has hits and their results. */
void trends_add(Trends *trends, const Detector *detector, const Batch *batch);

/* Judges whether the radius and the photons have been steady. */
MUST_USE bool trends_end(Trends *trends, Findings *findings, Error *error);

#endif
