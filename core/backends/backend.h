/* The one interface behind which rings are searched for. */
#ifndef ENNRING_BACKENDS_BACKEND_H
#define ENNRING_BACKENDS_BACKEND_H

#include "core/data/batch.h"
#include "kernels/steps.h"

/* What is timed: the STEPS, and then these. */
enum { STAGE_UPLOAD = STEP_COUNT, STAGE_DOWNLOAD, STAGE_COUNT };

static inline const char *stage_name(size_t stage) {
#define STEP_NAME(name, kernel, columns, condition) #name,
    static const char *const NAMES[STAGE_COUNT] = {STEPS(STEP_NAME) "upload", "download"};
    return NAMES[stage];
}

/* Stands for the first queue, in a call that has the device to itself. */
#define QUEUE_ALONE SIZE_MAX

/* A back end's own state begins with this. All functions but `find` may be NULL. */
typedef struct Backend Backend;
struct Backend {
    /* Fills the FOUND_PARTS and PART_FEATURES that a batch without rings has, and flags bad events.
     * Threads that name one queue take turns. */
    bool (*find)(Backend *backend, size_t queue, const Model *model, Batch *batch, Error *error);
    /* Adds the time that each stage has taken since the last call. */
    void (*take_times)(Backend *backend, double seconds[STAGE_COUNT]);
    void (*close)(Backend *backend);
};

#endif
