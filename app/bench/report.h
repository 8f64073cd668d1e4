/* A scaling study's results as a table, JSON or CSV. */
#ifndef ENNRING_APP_BENCH_REPORT_H
#define ENNRING_APP_BENCH_REPORT_H

#include "app/bench/study.h"

#include <jansson.h>

/* Whether every point gave the first one's rings and hit lists. */
bool has_same_bits(const Study *study);

/* NULL if memory runs out. */
json_t *study_json(const Study *study);

/* A row for each of the JSON's points, with its other fields repeated in each. */
void write_study_csv(FILE *stream, json_t *study);

void print_study(const Study *study);

#endif
