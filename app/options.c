#include "app/options.h"

#include "core/base/words.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>

#define OPTION_ENTRY(id, name, value, help) {name, value, help},
const OptionInfo OPTIONS[N_OPTIONS] = {OPTION_TABLE(OPTION_ENTRY)};

enum { FIRST_LONG = 256 };

static bool fail_unknown(const char *command, const char *word, uint64_t taken, Error *error) {
    char name[64];
    word += strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    Suggestion suggestion = {.typed = name};
    for (size_t id = 0; id < N_OPTIONS; id++)
        if (taken >> id & 1)
            suggestion_offer(&suggestion, OPTIONS[id].name);
    if (suggestion.best && strcmp(suggestion.best, name) == 0)
        return FAIL_CONFIG(error, "write that option as --%s", name);
    if (suggestion.best)
        return FAIL_CONFIG(error, "%s has no option '%s'; did you mean --%s?", command, name,
                           suggestion.best);
    return FAIL_CONFIG(error, "%s has no option '%s'; see `ennring %s --help`", command, name,
                       command);
}

/* getopt_long takes abbreviations, which a later option could make ambiguous, and reads "-output"
 * as "-o utput". */
static bool is_spelled_out(const char *word, OptionId id) {
    const char *name = OPTIONS[id].name;
    const size_t length = strcspn(word, "=");
    if (word[1] != '-')
        return length != strlen(name) + 1 || strncmp(word + 1, name, length - 1) != 0;
    return length == strlen(name) + 2;
}

bool options_parse(Options *options, int argc, char **argv, uint64_t taken, Error *error) {
    struct option known[N_OPTIONS + 1] = {0};
    for (int id = 0, count = 0; id < N_OPTIONS; id++)
        if (taken >> id & 1)
            known[count++] =
                (struct option){OPTIONS[id].name, OPTIONS[id].value != NULL, NULL, FIRST_LONG + id};
    options->paths = memory_new((size_t)argc, sizeof *options->paths, error);
    if (!options->paths)
        return false;
    /* The leading '-' keeps the words in their order, so that optind points at the next. */
    const char *letters = taken & TAKES(OUTPUT) ? "-:ho:" : "-:h";
    for (int at = optind, code; (code = getopt_long(argc, argv, letters, known, NULL)) != -1;
         at = optind) {
        if (code == 1) {
            options->paths[options->n_paths++] = optarg;
            continue;
        }
        if (code == ':' || (optarg && strncmp(optarg, "--", 2) == 0 && optarg == argv[at + 1]))
            return FAIL_CONFIG(error, "%s needs a value", argv[at]);
        const OptionId id = code == 'h'   ? OPT_HELP
                            : code == 'o' ? OPT_OUTPUT
                                          : (OptionId)(code - FIRST_LONG);
        if (code == '?' || !is_spelled_out(argv[at], id))
            return fail_unknown(argv[0], argv[at], taken, error);
        if (!ARRAY_PUSH(options->values[id], optarg ? optarg : "", error))
            return false;
    }
    while (optind < argc)
        options->paths[options->n_paths++] = argv[optind++];
    return true;
}

void options_free(Options *options) {
    for (size_t id = 0; id < N_OPTIONS; id++)
        free(options->values[id].items);
    free(options->paths);
}

bool option_given(const Options *options, OptionId id) {
    return options->values[id].count > 0;
}

const char *option_text(const Options *options, OptionId id) {
    const Words *words = &options->values[id];
    return words->count > 0 ? words->items[words->count - 1] : NULL;
}

bool option_refuse(const Options *options, OptionId id, const char *expected, Error *error) {
    return FAIL_CONFIG(error, "--%s is '%s', but must be %s", OPTIONS[id].name,
                       option_text(options, id), expected);
}

bool option_integer(const Options *options, OptionId id, int64_t low, int64_t high, int64_t *value,
                    Error *error) {
    const char *text = option_text(options, id);
    if (!text || (parse_integer(text, value) && *value >= low && *value <= high))
        return true;
    char expected[96] = "a whole number";
    if (low > INT64_MIN)
        snprintf(expected, sizeof expected, "a whole number from %" PRId64 " to %" PRId64, low,
                 high);
    return option_refuse(options, id, expected, error);
}

bool option_number(const Options *options, OptionId id, double low, double *value, Error *error) {
    const char *text = option_text(options, id);
    if (!text || (parse_double(text, value) && isfinite(*value) && *value >= low))
        return true;
    char expected[64];
    snprintf(expected, sizeof expected, "a number, at least %g", low);
    return option_refuse(options, id, expected, error);
}

bool option_choice(const Options *options, OptionId id, const char *const *names, size_t n_names,
                   size_t *value, Error *error) {
    const char *text = option_text(options, id);
    char expected[128] = "one of";
    for (size_t i = 0; text && i < n_names; i++) {
        if (strcmp(text, names[i]) == 0) {
            *value = i;
            return true;
        }
        const size_t used = strlen(expected);
        snprintf(expected + used, sizeof expected - used, "%s %s", i > 0 ? "," : "", names[i]);
    }
    return !text || option_refuse(options, id, expected, error);
}

bool option_list(const Options *options, OptionId id, const char *separator, Texts *parts,
                 Error *error) {
    char *copy = NULL;
    bool ok = !option_given(options, id) || text_copy(&copy, option_text(options, id), error);
    for (char *rest = copy; ok && rest;)
        ok = texts_add(parts, trimmed(strsep(&rest, separator)), error);
    free(copy);
    return ok;
}
