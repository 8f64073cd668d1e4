#include "core/backends/opencl/drivers.h"
#include "core/backends/opencl/launcher.h"

#include <stdlib.h>

typedef struct {
    Backend backend;
    Program program;
    size_t n_launchers;
    Launcher launchers[];
} Opencl;

/* Each of a CPU's teams has an arena, so queues that share the device share its teams too. A long
 * time slice gets more, since a job may have too few of those for all the queues. */
static size_t shared_teams(const Opencl *self, const Batch *batch) {
    enum { FEWEST = 4, HITS_A_TEAM = 1 << 14 };
    const size_t all = self->program.most_teams;
    const size_t sharers = self->program.n_sub_devices > 1 ? 1 : self->n_launchers;
    const size_t share = GREATER((all + sharers - 1) / sharers, FEWEST);
    return LESSER(GREATER(share, batch->count[HITS] / HITS_A_TEAM), all);
}

static bool find(Backend *backend, size_t queue, const Model *model, Batch *batch, Error *error) {
    Opencl *self = (Opencl *)backend;
    const bool is_alone = queue == QUEUE_ALONE;
    return drivers_check(error) &&
           launcher_find(&self->launchers[is_alone ? 0 : queue],
                         is_alone ? self->program.most_teams : shared_teams(self, batch), model,
                         batch, error);
}

static void take_times(Backend *backend, double seconds[STAGE_COUNT]) {
    Opencl *self = (Opencl *)backend;
    for (size_t i = 0; i < self->n_launchers; i++)
        launcher_take_times(&self->launchers[i], seconds);
}

/* After a fork, what the driver holds is left alone. */
static void close_opencl(Backend *backend) {
    Opencl *self = (Opencl *)backend;
    Error ignored;
    if (drivers_check(&ignored)) {
        for (size_t i = 0; i < self->n_launchers; i++)
            launcher_close(&self->launchers[i]);
        program_close(&self->program);
    }
    free(self);
}

Backend *opencl_open(const Device *device, OpenclPlan plan, const Model *model, Error *error) {
    Opencl *self = memory_new(1, sizeof *self + plan.n_queues * sizeof(Launcher), error);
    if (!self)
        return NULL;
    self->backend = (Backend){find, take_times, close_opencl};
    bool ok = program_build(&self->program, device, plan, model, error);
    for (uint32_t i = 0; ok && i < plan.n_queues; i++, self->n_launchers++)
        ok = launcher_open(&self->launchers[i], &self->program, plan.n_parts > 1 ? i : 0,
                           plan.is_timed, error);
    if (ok && (!device->facts.is_cpu || launcher_prime(self->launchers, model, error)))
        return &self->backend;
    close_opencl(&self->backend);
    return NULL;
}
