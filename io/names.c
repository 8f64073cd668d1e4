#include "io/names.h"

#include "core/base/listener.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

/* What else people call them, in lower case, and without what is no letter or digit. */
static const struct {
    size_t column;
    const char *others;
} NAMES[] = {{COLUMN_id, " eventid eventnumber eventno eventnum evt evtid evtnum ievent "},
             {COLUMN_x, " hitx hitsx xhit posx xpos "},
             {COLUMN_y, " hity hitsy yhit posy ypos "},
             {COLUMN_t, " time times hitt hitst thit hittime hittimes timestamp "},
             {COLUMN_ref_id, " refid "},
             {COLUMN_track_x, " trackx tracksx xtrack "},
             {COLUMN_track_y, " tracky tracksy ytrack "},
             {COLUMN_momentum, " momentum mom ptot trackp "},
             {COLUMN_track_error, " error err "},
             {COLUMN_track_t, " time trackt tracktime "},
             {COLUMN_track_id, " trackid "},
             {COLUMN_true_pdg, " truepdg pdg pdgid pdgcode mcpdg "}};

/* A hit's true ring is of no use without the true rings. */
bool is_table_column(size_t column, Level level) {
    const Column *own = &COLUMNS[column];
    return column == COLUMN_id || (own->level == level && (level == HITS || level == TRACKS) &&
                                   (own->part & EVENT_PARTS & ~(unsigned)PART_LABELS));
}

const char *column_name(size_t column) {
    return column == COLUMN_id ? "event" : strrchr(COLUMNS[column].path, '/') + 1;
}

static Name match(const char *text, size_t length, Level level) {
    char plain[40] = " ";
    size_t used = 1;
    for (size_t i = 0; i < length && used < sizeof plain - 2; i++)
        if (isalnum((unsigned char)text[i]) || (unsigned char)text[i] > 127)
            plain[used++] = (char)tolower((unsigned char)text[i]);
    plain[used] = ' ';
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        if (is_table_column(column, level) && strlen(column_name(column)) == length &&
            strncasecmp(text, column_name(column), length) == 0)
            return (Name){column, true, ""};
    for (size_t i = 0; i < LENGTH_OF(NAMES); i++)
        if (is_table_column(NAMES[i].column, level) && strstr(NAMES[i].others, plain))
            return (Name){NAMES[i].column, false, ""};
    return (Name){COLUMN_COUNT, false, ""};
}

/* In GeV/c, or 0. */
static double momentum_unit_named(const char *text) {
    static const char *const UNITS[][2] = {{"MeV", "MeV/c"}, {"GeV", "GeV/c"}, {"TeV", "TeV/c"}};
    static const double SIZES[] = {1e-3, 1, 1e3};
    for (size_t i = 0; i < LENGTH_OF(UNITS); i++)
        if (strcasecmp(text, UNITS[i][0]) == 0 || strcasecmp(text, UNITS[i][1]) == 0)
            return SIZES[i];
    return 0;
}

static bool is_unit_of(Quantity quantity, const char *text) {
    Unit unit;
    Error ignored;
    if (quantity == QUANTITY_MOMENTUM)
        return momentum_unit_named(text) > 0;
    return quantity == QUANTITY_LENGTH ? unit_parse(text, &unit, &ignored)
                                       : quantity == QUANTITY_TIME && time_unit_named(text) > 0;
}

Name name_lookup(const char *text, Level level) {
    static const char BEFORE_UNIT[] = " _/([";
    const Name whole = match(text, strlen(text), level);
    const char *over_c = strstr(text, "V/c");
    size_t start = over_c ? (size_t)(over_c - text) : strlen(text);
    while (start > 0 && !strchr(BEFORE_UNIT, text[start - 1]))
        start--;
    size_t length = start;
    while (length > 0 && strchr(BEFORE_UNIT, text[length - 1]))
        length--;
    Name name = match(text, length, level);
    if (whole.column != COLUMN_COUNT || name.column == COLUMN_COUNT)
        return whole;
    name.is_exact = false;
    snprintf(name.unit, sizeof name.unit, "%.*s", (int)strcspn(text + start, ")]"), text + start);
    return is_unit_of(COLUMNS[name.column].quantity, name.unit) ? name : whole;
}

bool units_state(StatedUnits *units, Quantity quantity, const char *text, const char *place,
                 Error *error) {
    if (!*text || quantity == QUANTITY_NUMBER || quantity == QUANTITY_ANGLE)
        return true;
    if (!is_unit_of(quantity, text)) {
        warn("the unit '%.40s' of %s is not known, and is ignored", text, place);
        return true;
    }
    StatedUnits now = *units;
    if (quantity == QUANTITY_TIME)
        now.time = time_unit_named(text);
    else if (quantity == QUANTITY_MOMENTUM)
        now.momentum = momentum_unit_named(text);
    else if (!unit_parse(text, &now.length, error))
        return false;
    if ((units->length && units->length != now.length) ||
        (units->time > 0 && units->time != now.time) ||
        (units->momentum > 0 && units->momentum != now.momentum))
        return FAIL_FILE(error,
                         "%s is in %s, but the file states another unit elsewhere; give it one",
                         place, text);
    *units = now;
    return true;
}
