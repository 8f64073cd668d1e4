#include "app/setup.h"

#include "core/base/folders.h"
#include "core/base/units.h"
#include "core/base/words.h"

#include <stdlib.h>

void context_close(Context *context) {
    ennring_writer_free(context->writer);
    ennring_finder_free(context->finder);
    ennring_reader_free(context->results);
    ennring_reader_free(context->events);
    ennring_config_free(context->config);
}

bool setup_config(Context *context, Error *error) {
    const Words *overrides = &context->options->values[OPT_SET];
    const char *stored =
        context->results ? ennring_reader_provenance(context->results)->configuration : NULL;
    if (stored && !option_given(context->options, OPT_CONFIG))
        return !ennring_config_parse(stored, overrides->items, overrides->count, &context->config,
                                     error);
    return !ennring_config_load(option_text(context->options, OPT_CONFIG), overrides->items,
                                overrides->count, &context->config, error);
}

/* Two whole numbers; one that is left out keeps its value. Anything else sets the first to -1. */
static bool take_pair(const Options *options, OptionId id, const char *separator, int64_t *first,
                      int64_t *second, Error *error) {
    Texts parts = {0};
    const bool ok = option_list(options, id, separator, &parts, error);
    if (ok && parts.count > 0 &&
        (parts.count != 2 || (*parts.items[0] && !parse_integer(parts.items[0], first)) ||
         (*parts.items[1] && !parse_integer(parts.items[1], second))))
        *first = -1;
    texts_free(&parts);
    return ok;
}

static bool take_selection(const Options *options, ennring_reading *reading, Error *error) {
    reading->has_end = true;
    reading->end = INT64_MAX;
    /* An unset variable in a job script leaves "/8", which must not run as shard 0. */
    reading->shard = option_given(options, OPT_SHARD) ? -1 : 0;
    reading->n_shards = option_given(options, OPT_SHARD) ? -1 : 1;
    if (!take_pair(options, OPT_EVENTS, ":", &reading->first, &reading->end, error) ||
        !take_pair(options, OPT_SHARD, "/", &reading->shard, &reading->n_shards, error))
        return false;
    if (reading->first < 0 || reading->end < reading->first)
        return option_refuse(options, OPT_EVENTS, "A:B, with 0 <= A <= B", error);
    if (reading->shard < 0 || reading->shard >= reading->n_shards || reading->n_shards > INT32_MAX)
        return option_refuse(options, OPT_SHARD, "I/N, with I from 0 to N-1", error);
    return true;
}

static const char *default_unit(const Context *context) {
    const char *of_results =
        context->results ? ennring_reader_provenance(context->results)->length_unit : NULL;
    return of_results ? of_results : ennring_config_unit(context->config);
}

bool setup_events(Context *context, size_t n_paths, uint64_t content, Error *error) {
    const Options *options = context->options;
    const char *unit = option_text(options, OPT_LENGTH_UNIT);
    ennring_reading reading = {sizeof reading,
                               content,
                               option_text(options, OPT_FORMAT),
                               option_text(options, OPT_COLUMNS),
                               unit ? unit : default_unit(context),
                               .time_unit = option_text(options, OPT_TIME_UNIT),
                               .tracks = option_text(options, OPT_TRACKS)};
    if (!take_selection(options, &reading, error) ||
        ennring_reader_open((const char *const *)options->paths, n_paths, &reading,
                            &context->events, error))
        return false;
    Unit wanted = UNIT_UNKNOWN;
    const char *stated = ennring_reader_provenance(context->events)->length_unit;
    return !unit ||
           (unit_parse(unit, &wanted, error) && strcmp(stated, unit_symbol(wanted)) == 0) ||
           FAIL_CONFIG(error, "%s is in %s already; --length-unit names a unit, and scales nothing",
                       options->paths[0], stated);
}

bool open_results(const char *path, ennring_reader **results, Error *error) {
    const ennring_reading reading = {sizeof reading, .content = ENNRING_RESULTS};
    return !ennring_reader_open(&path, 1, &reading, results, error);
}

bool setup_finder_options(const Context *context, ennring_options *wanted, Error *error) {
    const Options *options = context->options;
    const char *text = option_text(options, OPT_VALIDATE);
    int64_t every = wanted->validate_every;
    int64_t batch_size = 0;
    if (text && (strcmp(text, "all") == 0 || strcmp(text, "none") == 0))
        every = strcmp(text, "all") == 0;
    else if (text && (!parse_integer(text, &every) || every < 1))
        return option_refuse(options, OPT_VALIDATE, "all, none or a number from 1", error);
    if (option_given(options, OPT_ELLIPSE) && every == 0)
        return FAIL_CONFIG(error, "--ellipse is part of the validation; give --validate all or N");
    if (!option_integer(options, OPT_BATCH_SIZE, 1, INT32_MAX, &batch_size, error))
        return false;
    wanted->size = sizeof *wanted;
    wanted->configuration = context->config;
    wanted->validate_every = (uint32_t)LESSER(every, UINT32_MAX);
    wanted->ellipse = option_given(options, OPT_ELLIPSE);
    wanted->batch_size = (uint32_t)batch_size;
    wanted->strict = option_given(options, OPT_STRICT);
    wanted->lenient |= option_given(options, OPT_LENIENT);
    wanted->owns_process = true;
    return true;
}

bool setup_finder(Context *context, ennring_options wanted, Error *error) {
    int64_t cores = 0;
    int64_t sub_devices = 0;
    if (!setup_finder_options(context, &wanted, error) ||
        !option_integer(context->options, OPT_CORES, 1, UINT16_MAX, &cores, error) ||
        !option_integer(context->options, OPT_SUB_DEVICES, 1, UINT16_MAX, &sub_devices, error))
        return false;
    wanted.device = option_given(context->options, OPT_DEVICE)
                        ? option_text(context->options, OPT_DEVICE)
                        : wanted.device;
    /* NVIDIA's driver is loaded with the others, and would double the start-up by waking its cards.
     */
    if (wanted.device && strcmp(wanted.device, "cpu") == 0)
        setenv("CUDA_VISIBLE_DEVICES", "", 1);
    wanted.cores = (uint32_t)cores;
    wanted.sub_devices = (uint32_t)sub_devices;
    if (!option_given(context->options, OPT_DRY_RUN))
        return !ennring_finder_create(&wanted, &context->finder, error);
    /* The job may run on another machine, so only the device's name is checked. */
    static const char *const DEVICES[] = {"auto", "cpu", "gpu", "all", "reference"};
    size_t index;
    return !wanted.device || (parse_integer(wanted.device, &cores) && cores >= 0) ||
           option_choice(context->options, OPT_DEVICE, DEVICES, LENGTH_OF(DEVICES), &index, error);
}

static bool check_not_input(const Context *context, const char *output, Error *error) {
    const char *config = option_text(context->options, OPT_CONFIG);
    const bool is_input = (config && is_same_file(output, config)) ||
                          ennring_reader_uses(context->events, output) ||
                          ennring_reader_uses(context->results, output);
    return !is_input ||
           FAIL_FILE(error, "%s: the output is one of the inputs, or a file that they need",
                     output);
}

bool setup_writer(Context *context, uint32_t content, Error *error) {
    const Options *options = context->options;
    const char *path = option_text(options, OPT_OUTPUT);
    int64_t level = 0;
    if (options->values[OPT_OUTPUT].count > 1)
        return FAIL_CONFIG(error, "-o is given twice, but this command writes one file");
    if (!option_integer(options, OPT_COMPRESS, 0, 9, &level, error) ||
        !check_not_input(context, path, error))
        return false;
    const ennring_writing writing = {sizeof writing, content, (uint32_t)level,
                                     option_given(options, OPT_FORCE)};
    return !ennring_writer_open(path, &writing, &context->writer, error);
}

bool copy_to_output(Context *context, ennring_reader *reader, uint32_t content,
                    ennring_totals *totals, Error *error) {
    totals->size = sizeof *totals;
    return setup_writer(context, content, error) &&
           !ennring_copy(reader, context->writer, totals, error) &&
           !ennring_writer_commit(context->writer, error);
}

bool save_document(const Context *context, const char *path, const char *suffix, const char *text,
                   Error *error) {
    if (!has_suffix(path, suffix))
        return FAIL_CONFIG(error, "%s: the name must end in %s", path, suffix);
    return check_not_input(context, path, error) &&
           !ennring_save_text(path, text, option_given(context->options, OPT_FORCE), error);
}
