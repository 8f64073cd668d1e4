#include "app/setup.h"

#include "app/console.h"
#include "app/drivers.h"
#include "core/method/preset.h"
#include "core/base/words.h"

#include <stdlib.h>

bool setup_params(const Options *options, Params *params, Error *error) {
    const Words *overrides = &options->values[OPT_SET];
    return preset_load(params, option_text(options, OPT_CONFIG), overrides->items, overrides->count,
                       error);
}

bool setup_reading(const Options *options, unsigned wanted, Reading *reading, Error *error) {
    size_t format = FORMAT_ANY;
    const char *columns = option_text(options, OPT_COLUMNS);
    if (!option_choice(options, OPT_FORMAT, FORMAT_NAMES, FORMAT_COUNT, &format, error))
        return false;
    *reading = (Reading){.format = (Format)format, .wanted = wanted};
    return !columns || layout_parse(&reading->layout, columns, error);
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

static bool take_selection(const Options *options, Selection *selection, Error *error) {
    *selection = ALL_EVENTS;
    /* An unset variable in a job script leaves "/8", which must not run as shard 0. */
    if (option_given(options, OPT_SHARD))
        selection->shard = selection->n_shards = -1;
    if (!take_pair(options, OPT_EVENTS, ":", &selection->first, &selection->end, error) ||
        !take_pair(options, OPT_SHARD, "/", &selection->shard, &selection->n_shards, error))
        return false;
    if (selection->first < 0 || selection->end < selection->first)
        return option_refuse(options, OPT_EVENTS, "A:B, with 0 <= A <= B", error);
    if (selection->shard < 0 || selection->shard >= selection->n_shards ||
        selection->n_shards > INT32_MAX)
        return option_refuse(options, OPT_SHARD, "I/N, with I from 0 to N-1", error);
    return true;
}

bool setup_inputs(const Options *options, unsigned wanted, Unit default_unit, Inputs *inputs,
                  Error *error) {
    Reading reading;
    Selection selection;
    return setup_reading(options, wanted, &reading, error) &&
           take_selection(options, &selection, error) &&
           inputs_open(inputs, options->paths, options->n_paths, &reading, default_unit, selection,
                       error);
}

unsigned result_parts(const Inputs *inputs, Validation validation) {
    return PART_ID | PART_ORIGIN | PART_RINGS | validation_parts(validation) |
           (inputs->parts & PART_TIMES ? PART_RING_TIMES : 0) |
           (inputs->parts & PART_REF_IDS ? PART_RING_REF_IDS : 0);
}

bool setup_job(const Options *options, Job *job, Error *error) {
    const char *every = option_text(options, OPT_VALIDATE);
    Validation *validation = &job->validation;
    int64_t batch_events = 0;
    if (every && (strcmp(every, "all") == 0 || strcmp(every, "none") == 0))
        validation->every = strcmp(every, "all") == 0;
    else if (every && (!parse_integer(every, &validation->every) || validation->every < 1))
        return option_refuse(options, OPT_VALIDATE, "all, none or a number from 1", error);
    validation->ellipse = option_given(options, OPT_ELLIPSE);
    if (validation->ellipse && validation->every == 0)
        return FAIL_CONFIG(error, "--ellipse is part of the validation; give --validate all or N");
    if (!option_integer(options, OPT_BATCH_SIZE, 1, INT32_MAX, &batch_events, error))
        return false;
    job->batch_events = (size_t)batch_events;
    return true;
}

bool setup_finder(const Options *options, const Params *params, Unit unit, Finder *finder,
                  Error *error) {
    int64_t cores = 0;
    int64_t sub_devices = 0;
    if (!option_integer(options, OPT_CORES, 1, UINT16_MAX, &cores, error) ||
        !option_integer(options, OPT_SUB_DEVICES, 1, UINT16_MAX, &sub_devices, error))
        return false;
    const FinderOptions choice = {option_text(options, OPT_DEVICE), (uint32_t)cores,
                                  (uint32_t)sub_devices, false};
    if (!finder_open(finder, params, unit, &choice, error)) {
        if (error->code == ENNRING_ERROR_NO_SUB_DEVICES)
            drivers_restart(finder->cores);
        return false;
    }
    if (*finder->warning)
        WARN("%s", finder->warning);
    return true;
}

static bool is_in_legacy_input(const Options *options, size_t index, const char *output) {
    const Reading any = {.wanted = EVENT_PARTS};
    Input input;
    size_t n_taken;
    Error ignored;
    const bool is = input_identify(&input, options->paths + index, 1, &any, &n_taken, &ignored) &&
                    input_has_file(&input, output);
    input_free(&input);
    return is;
}

bool check_not_input(const Options *options, const char *output, Error *error) {
    const char *config = option_text(options, OPT_CONFIG);
    bool is_input = config && is_same_file(output, config);
    const bool exists = is_same_file(output, output);
    for (size_t i = 0; exists && i < options->n_paths; i++)
        is_input |=
            is_same_file(output, options->paths[i]) || is_in_legacy_input(options, i, output);
    return !is_input || FAIL_FILE(error, "%s: the output is one of the inputs", output);
}

bool setup_output(const Options *options, unsigned parts, Output *output, Error *error) {
    const char *path = option_text(options, OPT_OUTPUT);
    int64_t level = 0;
    if (options->values[OPT_OUTPUT].count > 1)
        return FAIL_CONFIG(error, "-o is given twice, but this command writes one file");
    return option_integer(options, OPT_COMPRESS, 0, 9, &level, error) &&
           check_not_input(options, path, error) &&
           output_open(output, (Target){path, parts, (int)level}, option_given(options, OPT_FORCE),
                       error);
}

void warn_of_losses(const Output *output, unsigned parts, Unit unit) {
    const unsigned lost = parts & ~output->writer->parts;
    const char *path = output->pending.path;
    if (lost & PART_TIMES)
        WARN("%s has no place for the hits' times", path);
    if (lost & PART_REF_IDS)
        WARN("%s has no place for the hits' ref_id", path);
    if (lost & (PART_TRUTH | PART_LABELS))
        WARN("%s has no place for the truth", path);
    if (unit != UNIT_UNKNOWN && unit != UNIT_CM && !output->writer->keeps_unit)
        WARN("%s cannot say that its lengths are in %s", path, unit_symbol(unit));
}

bool configuration_text(const Params *params, char **text, Error *error) {
    size_t size;
    FILE *stream = open_memstream(text, &size);
    if (!stream)
        return FAIL_MEMORY(error);
    params_print(params, stream);
    return fclose(stream) == 0 || FAIL_MEMORY(error);
}
