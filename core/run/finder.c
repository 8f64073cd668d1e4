#include "core/run/finder.h"

#include "core/backends/opencl/guard.h"
#include "core/backends/reference/reference.h"
#include "core/base/words.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

/* Hits in a batch. A CPU's is small enough to stay in cache; a GPU's must fill the card. */
enum {
    BATCH_HITS_PER_CORE = 1 << 16,
    GPU_BATCH_HITS = 1 << 20,
    MOST_GPU_QUEUES = 8,
    MOST_GPU_THREADS = 16
};

_Static_assert((int)EVENT_NOT_FINITE == ENNRING_EVENT_NOT_FINITE &&
                   (int)EVENT_TOO_FAR == ENNRING_EVENT_TOO_FAR &&
                   (int)EVENT_TOO_CROWDED == ENNRING_EVENT_TOO_CROWDED,
               "the kernels give the published statuses");

uint32_t allowed_cores(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
    return (uint32_t)sysconf(_SC_NPROCESSORS_ONLN);
}

static void add_to_list(char *list, size_t size, const char *item) {
    const size_t used = strlen(list);
    snprintf(list + used, size - used, "%s%s", used ? " + " : "", item);
}

static bool add_stations(Finder *finder, Worker **workers, size_t n_workers, size_t count,
                         size_t batch_hits, Error *error) {
    for (size_t i = 0; i < count; i++) {
        const Station station = {.worker = workers[i % n_workers], .batch_hits = batch_hits};
        if (!ARRAY_PUSH(finder->stations, station, error))
            return false;
    }
    return true;
}

static bool add_reference(Finder *finder, Error *error) {
    Worker *none = NULL;
    snprintf(finder->device, sizeof finder->device, "reference finder");
    snprintf(finder->driver, sizeof finder->driver, "none");
    return add_stations(finder, &none, 1, finder->cores, BATCH_HITS_PER_CORE, error);
}

typedef struct {
    uint32_t units, n_parts; /* as for program_build */
    size_t n_queues, n_threads, batch_hits;
} Plan;

static bool add_device(Finder *finder, const Device *device, Plan plan, bool is_timed,
                       Error *error) {
    char driver[sizeof device->platform + sizeof device->driver];
    snprintf(driver, sizeof driver, "%s %s", device->platform, device->driver);
    add_to_list(finder->driver, sizeof finder->driver, driver);
    add_to_list(finder->device, sizeof finder->device, device->name);
    finder->has_gpu |= !device->is_cpu;
    if (!device->is_exact)
        snprintf(finder->warning, sizeof finder->warning,
                 "%s does not round division exactly, so its last bits may differ from other "
                 "devices'; compare with --tolerance",
                 device->name);

    if (!ARRAY_RESERVE(finder->programs, finder->programs.count + 1, error) ||
        !ARRAY_RESERVE(finder->workers, finder->workers.count + plan.n_queues, error))
        return false;
    Program *program = program_build(device, plan.units, plan.n_parts, error);
    if (!program)
        return false;
    finder->programs.items[finder->programs.count++] = program;
    Worker **workers = finder->workers.items + finder->workers.count;
    for (uint32_t i = 0; i < plan.n_queues; i++, finder->workers.count++) {
        workers[i] = worker_new(program, plan.n_parts > 1 ? i : 0, is_timed, error);
        if (!workers[i])
            return false;
    }
    return (!device->is_cpu || worker_prime(workers[0], program, &finder->method, error)) &&
           add_stations(finder, workers, plan.n_queues, plan.n_threads, plan.batch_hits, error);
}

/* Two queues keep a whole device busy between one batch's kernels; sub-devices have one each. The
 * threads beyond the queues read, validate and write meanwhile; each queue has equally many, or
 * the order of writing would hold all to the pace of the most crowded. */
static bool add_cpu(Finder *finder, const Device *device, uint32_t cores,
                    const FinderOptions *options, Error *error) {
    const uint32_t units = LESSER(cores, device->units);
    const uint32_t parts = GREATER(options->sub_devices, 1);
    if (parts > units)
        return FAIL_CONFIG(error, "%u sub-devices need as many cores, but there are %u", parts,
                           units);
    if (units < options->cores && !finder->has_gpu)
        return FAIL_CONFIG(error, "%u cores were asked for, but %s has %u compute units",
                           options->cores, device->name, units);
    if (units < device->units && !device->can_split)
        return FAIL(error, ENNRING_ERROR_NO_SUB_DEVICES,
                    "the driver of %s has no sub-devices, so it cannot keep to %u of its %u units",
                    device->name, units, device->units);
    if (parts > 1 && !device->can_split)
        snprintf(finder->warning, sizeof finder->warning,
                 "the driver has no sub-devices; %u queues share the device instead", parts);
    const bool is_split = device->can_split && (parts > 1 || units < device->units);
    const size_t n_queues = GREATER(parts, 2);
    const size_t threads_a_queue = (parts + (units + 1) / 2 + n_queues - 1) / n_queues;
    const Plan plan = {units, is_split ? parts : 0, n_queues, n_queues * threads_a_queue,
                       (size_t)BATCH_HITS_PER_CORE * (units / parts)};
    return add_device(finder, device, plan, options->is_timed, error);
}

static bool add_gpu(Finder *finder, const Device *device, uint32_t cores,
                    const FinderOptions *options, Error *error) {
    const size_t n_threads = CLAMPED(cores, 1, MOST_GPU_THREADS);
    const Plan plan = {0, 0, LESSER(n_threads, MOST_GPU_QUEUES), n_threads, GPU_BATCH_HITS};
    return add_device(finder, device, plan, options->is_timed, error);
}

static bool add_alone(Finder *finder, const Device *device, const FinderOptions *options,
                      Error *error) {
    if (device->is_cpu)
        return add_cpu(finder, device, finder->cores, options, error);
    if (options->sub_devices > 1)
        return FAIL_CONFIG(error, "only a CPU has sub-devices, and %s is a GPU", device->name);
    return add_gpu(finder, device, finder->cores, options, error);
}

static const Device *first_device(const DeviceList *list, bool is_cpu) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].is_cpu == is_cpu)
            return &list->items[i];
    return NULL;
}

/* The GPUs' threads need most of the cores to keep up; the CPU searches on a quarter. */
static bool add_all(Finder *finder, const DeviceList *list, const FinderOptions *options,
                    Error *error) {
    uint32_t n_gpus = 0;
    for (size_t i = 0; i < list->count; i++)
        n_gpus += !list->items[i].is_cpu;
    for (size_t i = 0; i < list->count; i++)
        if (!list->items[i].is_cpu &&
            !add_gpu(finder, &list->items[i], finder->cores / GREATER(n_gpus, 1), options, error))
            return false;
    const Device *cpu = first_device(list, true);
    if (!cpu)
        return true;
    const bool takes_all = n_gpus == 0 || !cpu->can_split;
    const size_t n_leading = finder->stations.count;
    if (!add_cpu(finder, cpu, takes_all ? finder->cores : (finder->cores + 3) / 4, options, error))
        return false;
    for (size_t i = n_leading; i < finder->stations.count; i++)
        finder->stations.items[i].is_helper = n_gpus > 0;
    return true;
}

static bool add_chosen(Finder *finder, const DeviceList *list, const char *choice,
                       const FinderOptions *options, Error *error) {
    const Device *cpu = first_device(list, true);
    const Device *gpu = first_device(list, false);
    const Device *device = NULL;
    int64_t index;
    if (strcmp(choice, "auto") == 0) {
        device = gpu && (options->sub_devices <= 1 || !cpu) ? gpu : cpu;
        if (!device) {
            snprintf(finder->warning, sizeof finder->warning,
                     "no OpenCL device was found, so the slower reference finder is used; "
                     "install a driver such as PoCL");
            return add_reference(finder, error);
        }
    } else if (strcmp(choice, "all") == 0) {
        if (list->count > 0)
            return add_all(finder, list, options, error);
    } else if (strcmp(choice, "cpu") == 0) {
        device = cpu;
    } else if (strcmp(choice, "gpu") == 0) {
        device = gpu;
    } else if (parse_integer(choice, &index) && index >= 0) {
        device = (size_t)index < list->count ? &list->items[index] : NULL;
    } else {
        return FAIL_CONFIG(
            error, "the device '%s' is none of auto, cpu, gpu, all, reference or an index", choice);
    }
    if (!device)
        return FAIL(
            error, ENNRING_ERROR_DEVICE,
            "there is no OpenCL device '%s' among the %zu found; `ennring devices` lists them",
            choice, list->count);
    return add_alone(finder, device, options, error);
}

bool finder_open(Finder *finder, const Params *params, Unit unit, const FinderOptions *options,
                 Error *error) {
    const uint32_t allowed = allowed_cores();
    *finder = (Finder){.method = params_method(params, unit),
                       .time_window = params->time_window,
                       .cores = options->cores ? options->cores : allowed};
    if (finder->cores > allowed)
        return FAIL_CONFIG(error, "%u cores were asked for, but this job may use only %u",
                           finder->cores, allowed);
    const char *choice = options->device ? options->device : "auto";
    if (strcmp(choice, "reference") == 0)
        return add_reference(finder, error);
    DeviceList list = {0};
    guard_enter();
    const bool ok = devices_list(&list, error) && add_chosen(finder, &list, choice, options, error);
    guard_leave();
    free(list.items);
    return ok;
}

void finder_close(Finder *finder) {
    for (size_t i = 0; i < finder->stations.count; i++) {
        batch_free(&finder->stations.items[i].batch);
        bursts_free(&finder->stations.items[i].bursts);
    }
    for (size_t i = 0; i < finder->workers.count; i++)
        worker_free(finder->workers.items[i]);
    for (size_t i = 0; i < finder->programs.count; i++)
        program_free(finder->programs.items[i]);
    free(finder->stations.items);
    free(finder->workers.items);
    free(finder->programs.items);
    *finder = (Finder){0};
}

static bool search(const Finder *finder, Worker *worker, Batch *batch, Error *error) {
    return batch_add_parts(batch, PART_RINGS, error) &&
           (worker ? worker_find(worker, &finder->method, batch, error)
                   : reference_find(&finder->method, batch, error));
}

static bool add_ref_ids(Batch *batch, Error *error) {
    if (!batch_add_parts(batch, PART_RING_REF_IDS, error))
        return false;
    for (size_t event = 0; event < batch->count[EVENTS]; event++) {
        const int64_t *ref_id = batch->ref_id + batch->hit_offsets[event];
        const int64_t end = batch->member_offsets[batch->ring_offsets[event + 1]];
        for (int64_t i = batch->member_offsets[batch->ring_offsets[event]]; i < end; i++)
            batch->member_ref_id[i] = ref_id[batch->member[i]];
    }
    return true;
}

bool finder_find(const Finder *finder, Station *station, Error *error) {
    Batch *batch = &station->batch;
    Bursts *bursts = &station->bursts;
    const bool ok = batch->parts & PART_TIMES
                        ? bursts_split(bursts, batch, finder->time_window, error) &&
                              search(finder, station->worker, &bursts->batch, error) &&
                              bursts_join(bursts, batch, error)
                        : search(finder, station->worker, batch, error);
    return ok && (!(batch->parts & PART_REF_IDS) || add_ref_ids(batch, error));
}

void finder_take_times(Finder *finder, double seconds[STAGE_COUNT]) {
    memset(seconds, 0, STAGE_COUNT * sizeof *seconds);
    for (size_t i = 0; i < finder->workers.count; i++)
        worker_take_times(finder->workers.items[i], seconds);
}
