#include "app/bench/report.h"
#include "app/commands/commands.h"
#include "app/console.h"

#include "app/bench/scaling.h"
#include "app/setup.h"
#include "core/base/words.h"

#include <stdlib.h>
#include <unistd.h>

/* Loaded events are repeated until they fill several of a GPU's batches. */
enum { FEWEST_HITS = 1 << 23, MOST_HITS = 1 << 24, MOST_EVENTS = 1 << 20 };

enum { SPLIT_ONE, SPLIT_EACH, SPLIT_BOTH };
static const char *const SPLITS[] = {"one", "each", "both"};
static const char *const SCALINGS[] = {"strong", "weak"};
static const char *const SUFFIXES[] = {".csv", ".json", ".svg"};

typedef ARRAY(uint32_t) CoreCounts;

/* By default, the powers of two and all the cores. */
static bool take_cores(const Options *options, CoreCounts *counts, Error *error) {
    const uint32_t allowed = ennring_allowed_cores();
    Texts parts = {0};
    bool ok = option_list(options, OPT_CORES, ",", &parts, error);
    for (size_t i = 0; ok && i < parts.count; i++) {
        int64_t cores;
        if (!parse_integer(parts.items[i], &cores) || cores < 1)
            ok = option_refuse(options, OPT_CORES, "a list such as 1,2,4", error);
        else if (cores > allowed)
            ok =
                FAIL_CONFIG(error, "%" PRId64 " cores were asked for, but this job may use only %u",
                            cores, allowed);
        else
            ok = ARRAY_PUSH(*counts, (uint32_t)cores, error);
    }
    for (uint32_t cores = 1; ok && parts.count == 0 && cores < allowed; cores *= 2)
        ok = ARRAY_PUSH(*counts, cores, error);
    if (ok && parts.count == 0)
        ok = ARRAY_PUSH(*counts, allowed, error);
    texts_free(&parts);
    return ok;
}

static bool add_series(Study *study, Point point, const uint32_t *cores, size_t count,
                       Error *error) {
    const Point *base = study->points.items + study->points.count;
    int64_t sub_devices = 1;
    if (!option_integer(study->options, OPT_SUB_DEVICES, 1, UINT16_MAX, &sub_devices, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        point.base = base;
        point.cores = cores[i];
        point.sub_devices =
            point.is_split_each ? cores[i] : LESSER((uint32_t)sub_devices, cores[i]);
        study->points.items[study->points.count++] = point;
        study->most_cores = GREATER(study->most_cores, cores[i]);
    }
    return true;
}

/* A list of cores is a study of the CPU, unless a device is named. A GPU beside other devices, or
 * with no list, is measured once, with the most cores. */
static bool plan_points(Study *study, Texts *devices, Error *error) {
    const Options *options = study->options;
    const bool has_list = option_given(options, OPT_CORES);
    CoreCounts cores = {0};
    size_t split = SPLIT_ONE;
    bool ok = take_cores(options, &cores, error) &&
              option_choice(options, OPT_SPLIT, SPLITS, LENGTH_OF(SPLITS), &split, error) &&
              option_list(options, OPT_DEVICE, ",", devices, error) &&
              (devices->count > 0 || texts_add(devices, "cpu", error)) &&
              ARRAY_RESERVE(study->points, 2 * devices->count * cores.count, error);
    for (size_t i = 0; ok && i < devices->count; i++) {
        const char *device = devices->items[i];
        const bool is_cpu = strcmp(device, "cpu") == 0;
        const bool scales =
            is_cpu || strcmp(device, "reference") == 0 || (has_list && devices->count == 1);
        const size_t first = scales ? 0 : cores.count - 1;
        if (!is_cpu || split != SPLIT_EACH)
            ok = add_series(study, (Point){.device = device}, cores.items + first,
                            cores.count - first, error);
        if (ok && is_cpu && split != SPLIT_ONE)
            ok = add_series(study, (Point){.device = device, .is_split_each = true}, cores.items,
                            cores.count, error);
    }
    free(cores.items);
    return ok;
}

static void name_processor(Study *study) {
    char line[sizeof study->processor];
    FILE *stream = fopen("/proc/cpuinfo", "re");
    snprintf(study->processor, sizeof study->processor, "an unnamed processor");
    while (stream && fgets(line, sizeof line, stream) &&
           sscanf(line, "model name : %255[^\n]", study->processor) != 1)
        continue;
    if (stream)
        fclose(stream);
}

static bool take_options(Study *study, Error *error) {
    const Options *options = study->options;
    size_t scaling = 0;
    study->finding.lenient = true;
    if (!setup_finder_options(study->context, &study->finding, error) ||
        !option_choice(options, OPT_SCALING, SCALINGS, LENGTH_OF(SCALINGS), &scaling, error) ||
        !option_integer(options, OPT_REPEATS, 1, 10000, &study->repeats, error) ||
        !option_integer(options, OPT_COUNT, 1, INT32_MAX, &study->count, error))
        return false;
    study->is_weak = scaling == 1;
    study->is_file_to_file = option_given(options, OPT_FILE_TO_FILE);
    name_processor(study);
    return !study->is_file_to_file || (!study->is_weak && study->count == 0) ||
           FAIL_CONFIG(error,
                       "--file-to-file runs the inputs as they are, so it takes neither --count "
                       "nor weak scaling; --events picks a part of them");
}

static bool load_events(Study *study, Error *error) {
    ennring_batch *loaded;
    ennring_reader *again = NULL;
    if (ennring_reader_read(study->context->events, MOST_EVENTS, MOST_HITS, &loaded, error))
        return false;
    study->n_loaded = ennring_batch_events(loaded);
    const size_t n_hits = ennring_batch_column(loaded, "hits/x").length;
    const size_t copies =
        1 + LESSER(FEWEST_HITS / (n_hits + 1), MOST_EVENTS / (study->n_loaded + 1));
    const bool ok = (study->n_loaded > 0 ||
                     FAIL_FILE(error, "%s: there is no event to time", study->options->paths[0])) &&
                    !ennring_reader_of_batch(loaded, copies * study->n_loaded, &again, error) &&
                    !ennring_reader_read(again, 0, 0, &study->events, error);
    ennring_reader_free(again);
    ennring_batch_free(loaded);
    end_progress();
    return ok;
}

static bool measure_all(Study *study, Error *error) {
    for (size_t i = 0; i < study->points.count; i++) {
        Point *point = &study->points.items[i];
        if (isatty(STDERR_FILENO) && !option_given(study->options, OPT_QUIET))
            say("point %zu of %zu: %s, --cores %u", i + 1, study->points.count, point->device,
                point->cores);
        if (!measure_point(study, point, error))
            return false;
    }
    return true;
}

/* With no `record`, it only tries whether the file can be written. */
static bool write_file(const Study *study, const char *path, json_t *record, Error *error) {
    size_t kind = 0;
    while (kind < LENGTH_OF(SUFFIXES) && !has_suffix(path, SUFFIXES[kind]))
        kind++;
    if (kind == LENGTH_OF(SUFFIXES))
        return FAIL_CONFIG(error, "%s: the name must end in .csv, .json or .svg", path);
    if (!record)
        return save_document(study->context, path, SUFFIXES[kind], NULL, error);
    TextStream printed;
    char *text = NULL;
    char *json = json_dumps(record, JSON_REAL_PRECISION(6));
    bool ok = (json || FAIL_MEMORY(error)) && text_begin(&printed, error);
    if (ok && has_suffix(path, ".csv"))
        write_study_csv(printed.stream, record);
    else if (ok && has_suffix(path, ".json"))
        print_json(record, printed.stream);
    else if (ok)
        write_scaling_plot(printed.stream, study, json);
    ok = ok && text_end(&printed, true, &text, error) &&
         save_document(study->context, path, SUFFIXES[kind], text, error);
    free(text);
    free(json);
    return ok;
}

static bool write_files(const Study *study, json_t *record, Error *error) {
    const Words *paths = &study->options->values[OPT_OUTPUT];
    for (size_t i = 0; i < paths->count; i++)
        if (!write_file(study, paths->items[i], record, error))
            return false;
    return true;
}

static bool report(const Study *study, Error *error) {
    json_t *record = study_json(study);
    if (!record)
        return FAIL_MEMORY(error);
    if (wants_table(study->options))
        print_study(study);
    if (option_given(study->options, OPT_JSON))
        print_json(record, stdout);
    const bool ok = write_files(study, record, error);
    json_decref(record);
    return ok && (has_same_bits(study) || FAIL(error, ENNRING_ERROR_DEVICE,
                                               "the points did not all give the same bits; "
                                               "`ennring compare` names the events that differ"));
}

bool run_bench(Context *context, Error *error) {
    Study study = {.options = context->options, .context = context, .repeats = 5};
    Texts devices = {0};
    const bool ok =
        setup_config(context, error) && take_options(&study, error) &&
        plan_points(&study, &devices, error) &&
        setup_events(context, context->options->n_paths, ENNRING_EVENTS_WITHOUT_TRUTH, error) &&
        write_files(&study, NULL, error) && load_events(&study, error) &&
        measure_all(&study, error) && report(&study, error);
    ennring_batch_free(study.events);
    free(study.points.items);
    texts_free(&devices);
    return ok;
}
