/* Finds the parts of the camera that the map has as live, but that have fallen silent. */
#ifndef ENNRING_TUNE_DEAD_AREAS_H
#define ENNRING_TUNE_DEAD_AREAS_H

#include "core/run/watch/silence.h"

/* What a run has shown of each cell of a configuration's map. Zero it at first. */
typedef struct {
    double loose_hits; /* all those on the map that no ring lists */
    int64_t n_events;
    struct {
        double loose_hits;
        int64_t events;
    } before[MOST_MAP_CELLS]; /* those two, at the cell's last hit */
} Activity;

/* The batch has hits and their rings. */
void activity_add(Activity *activity, const Detector *detector, const Batch *batch);

/* Marks the cells that are dead by the end of the run. `map` is the detector's. */
void mark_dead_cells(const Activity *activity, const SilenceWatch *silence, const Map *map,
                     bool is_dead[MOST_MAP_CELLS]);

typedef struct {
    double low[2], high[2];
    double share; /* of the live area */
    int64_t
        since; /* the first of the run's events, counted from 0, in which all of it was silent */
} DeadArea;

/* Joins cells that touch, and clears their marks. The largest areas come first. Returns their
 * number. */
size_t list_dead_areas(const Activity *activity, const Map *map, bool is_dead[MOST_MAP_CELLS],
                       DeadArea *areas, size_t room);

#endif
