#include "core/config/printing.h"

#include "core/base/texts.h"
#include "core/config/tables.h"

/* Lists are of measured quantiles, which have no more digits. */
enum { LIST_DIGITS = 4, COMMENT_WIDTH = 98 };

static const char *const SECTION_NAMES[N_SECTIONS] = {"detector", "search", "map", "score", "toy"};

static void print_key(const void *owner, const Key *key, const char *prefix, int digits,
                      FILE *stream) {
    if (isnan(*key_values(owner, key)))
        return;
    fprintf(stream, "%s%s =", prefix, key->name);
    for (size_t i = 0; i < key->count; i++)
        fprintf(stream, " %.*g", key->count > 1 ? LIST_DIGITS : digits, key_values(owner, key)[i]);
    fputc('\n', stream);
}

static void print_keys(const void *owner, const Key *keys, const char *prefix, int digits,
                       FILE *stream) {
    for (const Key *key = keys; key->name; key++)
        print_key(owner, key, prefix, digits, stream);
}

static void print_section(const Config *config, Section section, int digits, FILE *stream) {
    fprintf(stream, "\n[%s]\n", SECTION_NAMES[section]);
    print_keys(config, SECTION_KEYS[section], "", digits, stream);
}

static void print_group(const Config *config, const Group *group, int digits, FILE *stream) {
    for (size_t i = 0; i < group_count(config, group); i++) {
        const char *member = member_at(config, group, i);
        fprintf(stream, "\n[%s%s]\n", group->prefix, member);
        print_keys(member, group->keys, "", digits, stream);
    }
}

static void print_head(const Config *config, FILE *stream) {
    fprintf(stream, "format_version = %d\nlength_unit = %s\n", CONFIG_VERSION,
            unit_symbol(config->length_unit));
}

void config_print(const Config *config, int digits, FILE *stream) {
    const Group *classes = &GROUPS[GROUP_CLASSES];
    print_head(config, stream);
    print_section(config, SECTION_DETECTOR, digits, stream);
    print_group(config, classes, digits, stream);
    print_section(config, SECTION_SEARCH, digits, stream);
    /* A refractive index differs from 1 only in its late digits. */
    print_group(config, &GROUPS[GROUP_RADIATORS], DBL_DIG, stream);
    for (size_t i = 0; i < config->n_radiators; i++) {
        char section[2 * NAME_SIZE];
        snprintf(section, sizeof section, "optics.%.*s", NAME_SIZE, config->radiators[i].name);
        chart_print(&config->optics[i], N_OPTICS, section, digits, stream);
    }
    chart_print(&config->warp, N_SHIFTS, "warp", digits, stream);
    print_section(config, SECTION_MAP, digits, stream);
    tables_print_mask(config, stream);
    tables_print_layer(&config->map, LAYER_LIVE, stream);
    tables_print_layer(&config->map, LAYER_BACKGROUND, stream);
    tables_print_layer(&config->map, LAYER_DEAD, stream);
    print_section(config, SECTION_SCORE, digits, stream);
    tables_print_score(config, stream);
    print_section(config, SECTION_TOY, digits, stream);
    for (const RingClass *own = config->classes; own < config->classes + config->n_classes; own++) {
        char prefix[2 * NAME_SIZE];
        snprintf(prefix, sizeof prefix, "%s%.*s.", classes->prefix, NAME_SIZE, own->name);
        print_keys(own, classes->toy_keys, prefix, digits, stream);
    }
    tables_print_layer(&config->map, LAYER_CENTRES, stream);
}

static bool text_of(const Config *config, Unit assumed_unit, char **text, Error *error) {
    TextStream printed;
    if (!text_begin(&printed, error))
        return false;
    if (assumed_unit)
        fprintf(printed.stream, "assumed_unit = %s\n", unit_symbol(assumed_unit));
    config_print(config, DBL_DIG, printed.stream);
    return text_end(&printed, true, text, error);
}

bool config_text(const Config *config, char **text, Error *error) {
    return text_of(config, UNIT_UNKNOWN, text, error);
}

bool config_text_for_copy(const Config *config, char **text, Error *error) {
    return text_of(config, config->assumed_unit, text, error);
}

static void print_comment(const char *text, FILE *stream) {
    while (*text) {
        size_t length = strlen(text);
        if (length > COMMENT_WIDTH)
            length = (size_t)((const char *)memrchr(text, ' ', COMMENT_WIDTH + 1) - text);
        fprintf(stream, "; %.*s\n", (int)length, text);
        text += length + (text[length] == ' ');
    }
}

void config_explain(const Config *config, FILE *stream) {
    print_head(config, stream);
    for (Section section = 0; section < N_SECTIONS; section++) {
        fprintf(stream, "\n[%s]\n", SECTION_NAMES[section]);
        for (const Key *key = SECTION_KEYS[section]; key->name; key++) {
            print_comment(key->meaning, stream);
            print_key(config, key, "", DBL_DIG, stream);
        }
    }
}
