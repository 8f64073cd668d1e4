#include "core/run/choice.h"

#include "core/backends/opencl/drivers.h"
#include "core/backends/opencl/opencl.h"
#include "core/backends/reference/reference.h"
#include "core/base/listener.h"
#include "core/base/words.h"
#include "core/run/trust.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Hits in a batch. A CPU's is small enough to stay in cache; a GPU's must fill the card. */
enum {
    CPU_BATCH_HITS = 1 << 16,
    GPU_BATCH_HITS = 1 << 21,
    GPU_BYTES_A_HIT = 1024, /* some three times the need, which leaves the card room for others */
    MOST_GPU_THREADS = 16
};

_Static_assert((int)EVENT_NOT_FINITE == ENNRING_EVENT_NOT_FINITE &&
                   (int)EVENT_TOO_FAR == ENNRING_EVENT_TOO_FAR &&
                   (int)EVENT_TOO_CROWDED == ENNRING_EVENT_TOO_CROWDED,
               "the kernels give the published statuses");

uint32_t ennring_allowed_cores(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
    return (uint32_t)sysconf(_SC_NPROCESSORS_ONLN);
}

static void add_to_list(char *list, size_t size, const char *item) {
    const size_t used = strlen(list);
    snprintf(list + used, size - used, "%s%s", used ? " + " : "", item);
}

typedef struct {
    OpenclPlan device;
    size_t n_threads, batch_hits;
} Plan;

static bool add_workers(Finder *finder, Backend *backend, Plan plan, Error *error) {
    for (size_t i = 0; i < plan.n_threads; i++) {
        const Worker worker = {
            .backend = backend, .queue = i % plan.device.n_queues, .batch_hits = plan.batch_hits};
        if (!ARRAY_PUSH(finder->workers, worker, error))
            return false;
    }
    return true;
}

static bool add_reference(Finder *finder, Error *error) {
    ennring_hardware *hardware = &finder->hardware;
    snprintf(hardware->device, sizeof hardware->device, "reference finder");
    snprintf(hardware->driver, sizeof hardware->driver, "none");
    return add_workers(finder, &REFERENCE_BACKEND,
                       (Plan){{.n_queues = 1}, hardware->cores, CPU_BATCH_HITS}, error);
}

static bool fall_back(Finder *finder, const char *reason, Error *error) {
    warn("the slower reference finder is used: %s", reason);
    return add_reference(finder, error);
}

static void note_device(ennring_hardware *hardware, const ennring_device *facts) {
    char driver[sizeof facts->platform + sizeof facts->driver];
    snprintf(driver, sizeof driver, "%s %s", facts->platform, facts->driver);
    add_to_list(hardware->driver, sizeof hardware->driver, driver);
    add_to_list(hardware->device, sizeof hardware->device, facts->name);
    *(facts->is_cpu ? &hardware->has_cpu : &hardware->has_gpu) = true;
    if (!facts->is_exact)
        warn("%s does not round division exactly, so its last bits may differ from other devices'; "
             "compare with --tolerance",
             facts->name);
}

/* A device that fails to open, or its check, leaves the finder as it was. */
static bool add_device(Finder *finder, const Device *device, Plan plan, Error *error) {
    plan.device.is_timed = finder->options.timed;
    if (!check_known_faults(&device->facts, error) ||
        !ARRAY_RESERVE(finder->backends, finder->backends.count + 1, error))
        return false;
    Backend *backend = opencl_open(device, plan.device, &finder->detector.model, error);
    if (!backend)
        return false;
    if (!is_tested_driver(&device->facts) && !check_driver(finder, &device->facts, backend, error))
        return backend->close(backend), false;
    note_device(&finder->hardware, &device->facts);
    finder->backends.items[finder->backends.count++] = backend;
    return add_workers(finder, backend, plan, error);
}

/* PoCL copies a batch only when one of its threads leaves a kernel. Many queues, whose narrow
 * launches end at different times, therefore keep a whole device busier than a few wide ones. */
static Plan plan_whole_cpu(uint32_t units) {
    const size_t n_queues = 2 + 3 * (size_t)units / 8;
    return (Plan){{.units = units, .n_queues = n_queues}, n_queues, CPU_BATCH_HITS};
}

/* A part has one queue, and its units wait for the last event of each batch, so a batch grows with
 * them. Further threads read, validate and write meanwhile; each queue has equally many, or the
 * order of writing would hold all to the pace of the most crowded. */
static Plan plan_cpu_parts(uint32_t units, size_t parts) {
    enum { HITS_A_UNIT = 3 * CPU_BATCH_HITS / 4, LEAST_HITS_A_UNIT = 1 << 13 };
    const size_t part_units = units / parts;
    const size_t threads_a_queue = 1 + ((units + 3) / 4 + parts - 1) / parts;
    return (Plan){{.units = units, .n_queues = parts},
                  parts * threads_a_queue,
                  GREATER(HITS_A_UNIT * LESSER(part_units, 2), LEAST_HITS_A_UNIT * part_units)};
}

static bool add_cpu(Finder *finder, const Device *device, uint32_t cores, Error *error) {
    const uint32_t units = LESSER(cores, device->facts.units);
    const uint32_t parts = GREATER(finder->options.sub_devices, 1);
    if (parts > units)
        return FAIL_CONFIG(error, "%u sub-devices need as many cores, but there are %u", parts,
                           units);
    if (units < finder->options.cores && !finder->hardware.has_gpu)
        return FAIL_CONFIG(error, "%u cores were asked for, but %s has %u compute units",
                           finder->options.cores, device->facts.name, units);
    if (units < device->facts.units && !device->facts.can_split)
        return FAIL(error, ENNRING_ERROR_NO_SUB_DEVICES,
                    "the driver of %s has no sub-devices, so it cannot keep to %u of its %u units",
                    device->facts.name, units, device->facts.units);
    if (parts > 1 && !device->facts.can_split)
        warn("the driver has no sub-devices; %u queues share the device instead", parts);
    else if (!device->facts.can_split && units < ennring_allowed_cores() &&
             finder->options.owns_process)
        warn("the driver has no sub-devices; " THREAD_LIMIT "=%u limits its threads instead",
             units);
    const bool is_split = device->facts.can_split && (parts > 1 || units < device->facts.units);
    Plan plan = parts > 1 ? plan_cpu_parts(units, parts) : plan_whole_cpu(units);
    plan.device.n_parts = is_split ? parts : 0;
    return add_device(finder, device, plan, error);
}

/* Each thread has a queue, so that no copy on the host holds up another's kernels. */
static bool add_gpu(Finder *finder, const Device *device, uint32_t cores, Error *error) {
    const size_t n_threads = CLAMPED(cores, 1, MOST_GPU_THREADS);
    const size_t affordable = device->facts.memory / (n_threads * GPU_BYTES_A_HIT);
    const Plan plan = {
        {.n_queues = n_threads}, n_threads, CLAMPED(affordable, CPU_BATCH_HITS, GPU_BATCH_HITS)};
    return add_device(finder, device, plan, error);
}

/* A framework that gives a finder one core is likely to call it for each event. */
static bool wants_inline(const Finder *finder) {
    return finder->options.cores == 1 && finder->options.sub_devices <= 1 &&
           !finder->options.owns_process;
}

static bool add_inline(Finder *finder, Device device, Error *error) {
    device.id = device.inline_id;
    device.facts.units = 1;
    return add_device(finder, &device, (Plan){{.units = 1, .n_queues = 1}, 2, CPU_BATCH_HITS},
                      error);
}

static bool add_alone(Finder *finder, const Device *device, Error *error) {
    if (device->facts.is_cpu && device->inline_id && wants_inline(finder))
        return add_inline(finder, *device, error);
    if (device->facts.is_cpu)
        return add_cpu(finder, device, finder->hardware.cores, error);
    if (finder->options.sub_devices > 1)
        return FAIL_CONFIG(error, "only a CPU has sub-devices, and %s is a GPU",
                           device->facts.name);
    return add_gpu(finder, device, finder->hardware.cores, error);
}

static const Device *best_cpu(const DeviceList *list) {
    const Device *best = NULL;
    for (const Device *one = list->items; one < list->items + list->count; one++)
        if (one->facts.is_cpu &&
            (!best || is_tested_driver(&one->facts) > is_tested_driver(&best->facts)))
            best = one;
    return best;
}

/* The GPUs' threads need most of the cores to keep up; the CPU searches on a quarter. */
static bool add_all(Finder *finder, const DeviceList *list, Error *error) {
    uint32_t n_gpus = 0;
    for (size_t i = 0; i < list->count; i++)
        n_gpus += !list->items[i].facts.is_cpu;
    for (size_t i = 0; i < list->count; i++)
        if (!list->items[i].facts.is_cpu &&
            !add_gpu(finder, &list->items[i], finder->hardware.cores / GREATER(n_gpus, 1), error))
            return false;
    const Device *cpu = best_cpu(list);
    if (!cpu)
        return true;
    const bool takes_all = n_gpus == 0 || !cpu->facts.can_split;
    const size_t n_leading = finder->workers.count;
    if (!add_cpu(finder, cpu, takes_all ? finder->hardware.cores : (finder->hardware.cores + 3) / 4,
                 error))
        return false;
    for (size_t i = n_leading; i < finder->workers.count; i++)
        finder->workers.items[i].is_helper = n_gpus > 0;
    return true;
}

static bool fail_absent(const DeviceList *list, const char *choice, Error *error) {
    char absence[256] = "`ennring devices` lists them";
    if (list->count == 0)
        drivers_explain_absence(absence, sizeof absence);
    return FAIL(error, ENNRING_ERROR_DEVICE,
                "there is no OpenCL device '%.100s' among the %zu found; %s", choice, list->count,
                absence);
}

/* GPUs come before CPUs, unless sub-devices are wanted, and tested drivers before the others. */
enum { N_RANKS = 4 };

static int rank_of(const Finder *finder, const Device *device) {
    const bool wants_cpu = finder->options.sub_devices > 1;
    return 2 * ((bool)device->facts.is_cpu != wants_cpu) + !is_tested_driver(&device->facts);
}

static bool is_passed_over(const Device *device, bool is_auto, const Error *error) {
    return error->code == ENNRING_ERROR_NO_SUB_DEVICES
               ? is_auto
               : error->code == ENNRING_ERROR_DEVICE && !is_tested_driver(&device->facts);
}

/* For "auto", "cpu" and "gpu". */
static bool add_best(Finder *finder, const DeviceList *list, const char *choice, Error *error) {
    const bool is_auto = strcmp(choice, "auto") == 0;
    bool has_tried = false;
    for (size_t turn = 0; turn < N_RANKS * list->count; turn++) {
        const Device *device = &list->items[turn % list->count];
        if ((size_t)rank_of(finder, device) != turn / list->count ||
            !(is_auto || strcmp(choice, device->facts.is_cpu ? "cpu" : "gpu") == 0))
            continue;
        if (has_tried)
            warn("a device is passed over: %s", error->message);
        has_tried = true;
        if (add_alone(finder, device, error))
            return true;
        if (!is_passed_over(device, is_auto, error))
            return false;
    }
    if (!has_tried)
        fail_absent(list, choice, error);
    return is_auto && fall_back(finder, error->message, error);
}

static bool add_chosen(Finder *finder, const DeviceList *list, const char *choice, Error *error) {
    int64_t index;
    if (strcmp(choice, "auto") == 0 || strcmp(choice, "cpu") == 0 || strcmp(choice, "gpu") == 0)
        return add_best(finder, list, choice, error);
    if (strcmp(choice, "all") == 0)
        return list->count > 0 ? add_all(finder, list, error) : fail_absent(list, choice, error);
    if (!parse_integer(choice, &index) || index < 0)
        return FAIL_CONFIG(
            error, "the device '%s' is none of auto, cpu, gpu, all, reference or an index", choice);
    return (size_t)index < list->count ? add_alone(finder, &list->items[index], error)
                                       : fail_absent(list, choice, error);
}

typedef struct {
    Finder *finder;
    const char *choice;
    bool has_devices; /* once the drivers have started */
} Request;

static bool start_drivers(Request *request, Error *error) {
    Finder *finder = request->finder;
    DeviceList list = {0};
    if (!drivers_enter(finder->options.owns_process ? finder->hardware.cores
                                                    : ennring_allowed_cores(),
                       wants_inline(finder), error))
        return false;
    const bool ok = devices_list(&list, error) && add_chosen(finder, &list, request->choice, error);
    drivers_leave();
    request->has_devices = list.count > 0;
    free(list.items);
    return ok;
}

static bool rehearse(void *context) {
    Request *request = context;
    Error ignored;
    start_drivers(request, &ignored);
    return request->has_devices;
}

bool choose_devices(Finder *finder, const char *device, Error *error) {
    const uint32_t allowed = ennring_allowed_cores();
    Request request = {finder, device ? device : "auto", false};
    finder->hardware.cores = finder->options.cores ? finder->options.cores : allowed;
    finder_prepare(finder, finder_unit(finder, UNIT_UNKNOWN));
    if (finder->hardware.cores > allowed)
        return FAIL_CONFIG(error, "%u cores were asked for, but this job may use only %u",
                           finder->hardware.cores, allowed);
    if (strcmp(request.choice, "reference") == 0)
        return add_reference(finder, error);
    if (drivers_check(error) &&
        (finder->options.owns_process ? drivers_rehearse(rehearse, &request, error)
                                      : drivers_have_room(allowed, error)))
        return start_drivers(&request, error);
    return strcmp(request.choice, "auto") == 0 && fall_back(finder, error->message, error);
}
