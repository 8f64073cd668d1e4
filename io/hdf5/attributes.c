#include "io/hdf5/attributes.h"

#include "core/base/words.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_VALUES = 1 << 24 };

/* An attribute that is absent has no values. */
typedef struct {
    const char *name;
    hid_t id, type, space;
    size_t count;
} Attribute;

static bool open_attribute(hid_t file, const char *name, Attribute *attribute, Error *error) {
    *attribute = (Attribute){.name = name};
    const htri_t exists = H5Aexists(file, name);
    if (exists <= 0)
        return hdf5_ok(exists, name, error);
    if (!hdf5_ok(attribute->id = H5Aopen(file, name, H5P_DEFAULT), name, error) ||
        !hdf5_ok(attribute->type = H5Aget_type(attribute->id), name, error) ||
        !hdf5_ok(attribute->space = H5Aget_space(attribute->id), name, error))
        return false;
    attribute->count = (size_t)H5Sget_simple_extent_npoints(attribute->space);
    return attribute->count <= MOST_VALUES || FAIL_FILE(error, "%s has too many values", name);
}

static void close_attribute(const Attribute *attribute) {
    hdf5_release(attribute->space);
    hdf5_release(attribute->type);
    hdf5_release(attribute->id);
}

static bool is_text(const Attribute *attribute) {
    return H5Tget_class(attribute->type) == H5T_STRING;
}

static bool get_texts(const Attribute *attribute, Texts *texts, Error *error) {
    if (attribute->count == 0)
        return true;
    if (!is_text(attribute))
        return FAIL_FILE(error, "the attribute %s is not text", attribute->name);
    const bool is_variable = H5Tis_variable_str(attribute->type) > 0;
    const size_t size = is_variable ? sizeof(char *) : H5Tget_size(attribute->type);
    /* A spare value ends the last fixed string. */
    void *values = memory_new(attribute->count + 1, size, error);
    bool ok =
        values && hdf5_ok(H5Aread(attribute->id, attribute->type, values), attribute->name, error);
    for (size_t i = 0; values && i < attribute->count; i++) {
        char *text = is_variable ? ((char **)values)[i] : (char *)values + i * size;
        ok = ok && texts_add(texts, text ? text : "", error);
        if (is_variable)
            H5free_memory(text);
        else if (ok && strlen(text) > size)
            texts->items[texts->count - 1][size] = '\0';
    }
    free(values);
    return ok;
}

static bool read_texts(hid_t file, const char *name, Texts *texts, Error *error) {
    Attribute attribute;
    const bool ok =
        open_attribute(file, name, &attribute, error) && get_texts(&attribute, texts, error);
    close_attribute(&attribute);
    return ok;
}

static bool read_text(hid_t file, const char *name, char **text, Error *error) {
    Texts texts = {0};
    const bool ok = read_texts(file, name, &texts, error) &&
                    (texts.count <= 1 || FAIL_FILE(error, "%s has several values", name)) &&
                    (texts.count == 0 || text_copy(text, texts.items[0], error));
    texts_free(&texts);
    return ok;
}

static bool get_numbers(const Attribute *attribute, hid_t type, void *values, size_t count,
                        Error *error) {
    if (attribute->count == 0)
        return true;
    if (attribute->count != count)
        return FAIL_FILE(error, "the attribute %s has %zu values, not %zu", attribute->name,
                         attribute->count, count);
    return hdf5_ok(H5Aread(attribute->id, type, values), attribute->name, error);
}

static bool read_integers(hid_t file, const char *name, int64_t *values, size_t count,
                          Error *error) {
    Attribute attribute;
    const bool ok = open_attribute(file, name, &attribute, error) &&
                    get_numbers(&attribute, H5T_NATIVE_INT64, values, count, error);
    close_attribute(&attribute);
    return ok;
}

static bool check_version(hid_t file, Error *error) {
    Attribute attribute;
    double version = FORMAT_VERSION;
    char *text = NULL;
    bool ok = open_attribute(file, "format_version", &attribute, error) &&
              (attribute.count > 0 && is_text(&attribute)
                   ? read_text(file, attribute.name, &text, error)
                   : get_numbers(&attribute, H5T_NATIVE_DOUBLE, &version, 1, error));
    close_attribute(&attribute);
    if (text && !parse_double(trimmed(text), &version))
        ok = FAIL_FILE(error, "format_version is '%s', which is not a number", text);
    free(text);
    if (ok && version != FORMAT_VERSION)
        return FAIL_FILE(error, "its format_version is %g, but this program reads version %d%s",
                         version, FORMAT_VERSION,
                         version > FORMAT_VERSION ? "; it needs a newer ennring" : "");
    return ok;
}

/* An attribute that is no single text is someone else's. */
static bool read_unit(hid_t object, const char *name, const char *place, Quantity quantity,
                      StatedUnits *units, Error *error) {
    Attribute attribute;
    Texts texts = {0};
    const bool ok = open_attribute(object, name, &attribute, error) &&
                    (attribute.count != 1 || !is_text(&attribute) ||
                     (get_texts(&attribute, &texts, error) &&
                      units_state(units, quantity, trimmed(texts.items[0]), place, error)));
    close_attribute(&attribute);
    texts_free(&texts);
    return ok;
}

bool attributes_read_units(hid_t object, const char *place, Quantity quantity, StatedUnits *units,
                           Error *error) {
    static const struct {
        const char *name;
        Quantity quantity; /* a number: that of the object */
    } NAMES[] = {{"length_unit", QUANTITY_LENGTH},
                 {"length_units", QUANTITY_LENGTH},
                 {"time_unit", QUANTITY_TIME},
                 {"time_units", QUANTITY_TIME},
                 {"momentum_unit", QUANTITY_MOMENTUM},
                 {"unit", QUANTITY_NUMBER},
                 {"units", QUANTITY_NUMBER},
                 {"Unit", QUANTITY_NUMBER},
                 {"Units", QUANTITY_NUMBER}};
    for (size_t i = 0; i < LENGTH_OF(NAMES); i++)
        if (!read_unit(object, NAMES[i].name, place,
                       NAMES[i].quantity ? NAMES[i].quantity : quantity, units, error))
            return false;
    return true;
}

bool attributes_read_common(hid_t file, StatedUnits *units, Error *error) {
    char *unit = NULL;
    const bool ok = check_version(file, error) && read_text(file, "length_unit", &unit, error) &&
                    (!unit || unit_parse(trimmed(unit), &units->length, error)) &&
                    attributes_read_units(file, "the root", QUANTITY_LENGTH, units, error);
    free(unit);
    if (!ok && error->code == ENNRING_ERROR_CONFIG)
        error->code = ENNRING_ERROR_FILE;
    return ok;
}

/* The attributes of the identities, each with a number for every input. */
#define IDENTITY_ENTRY(name, attribute) {attribute, offsetof(Identity, name)},
static const struct {
    const char *name;
    size_t offset;
} IDENTITY_PARTS[] = {IDENTITY_FIELDS(IDENTITY_ENTRY)};

static int64_t *identity_part(const Provenance *provenance, size_t input, size_t part) {
    return (int64_t *)((char *)&provenance->identities.items[input] + IDENTITY_PARTS[part].offset);
}

static bool read_identities(hid_t file, Provenance *provenance, Error *error) {
    const size_t count = provenance->inputs.count;
    int64_t *values = memory_new(count, sizeof *values, error);
    bool ok = values && ARRAY_RESERVE(provenance->identities, count, error);
    provenance->identities.count = ok ? count : 0;
    for (size_t part = 0; ok && part < LENGTH_OF(IDENTITY_PARTS); part++) {
        memset(values, 0, count * sizeof *values);
        ok = read_integers(file, IDENTITY_PARTS[part].name, values, count, error);
        for (size_t input = 0; input < count; input++)
            *identity_part(provenance, input, part) = values[input];
    }
    free(values);
    return ok;
}

#define READ_TEXT(name) read_text(file, #name, &provenance->name, error) &&

bool attributes_read_result(hid_t file, Provenance *provenance, Error *error) {
    if (!(PROVENANCE_TEXTS(READ_TEXT) read_texts(file, "inputs", &provenance->inputs, error)))
        return false;
    return read_identities(file, provenance, error) &&
           read_integers(file, "positions_held", provenance->held, 2, error) &&
           read_integers(file, "positions_divided", provenance->divided, 2, error) &&
           read_integers(file, "shard", provenance->shard, 2, error);
}

enum { SCALAR = 0 };

static bool write_values(hid_t file, const char *name, hid_t type, const void *values,
                         hsize_t count, Error *error) {
    const char *what = "cannot write";
    const hid_t space = count == SCALAR ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &count, NULL);
    const hid_t id = H5Acreate2(file, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    bool ok = hdf5_ok(id, what, error) && hdf5_ok(H5Awrite(id, type, values), what, error);
    if (ok)
        ok = hdf5_ok(H5Aclose(id), what, error);
    else
        hdf5_release(id);
    hdf5_release(space);
    return ok;
}

static bool write_texts(hid_t file, const char *name, const char *const *texts, size_t count,
                        Error *error) {
    if (!texts || !texts[0])
        return true;
    const hid_t type = H5Tcopy(H5T_C_S1);
    const bool ok = hdf5_ok(H5Tset_size(type, H5T_VARIABLE), name, error) &&
                    hdf5_ok(H5Tset_cset(type, H5T_CSET_UTF8), name, error) &&
                    write_values(file, name, type, texts, count, error);
    hdf5_release(type);
    return ok;
}

static bool write_text(hid_t file, const char *name, const char *text, Error *error) {
    return write_texts(file, name, &text, SCALAR, error);
}

static bool write_identities(hid_t file, const Provenance *provenance, Error *error) {
    const size_t count = provenance->identities.count;
    int64_t *values = memory_new(count, sizeof *values, error);
    bool ok = values;
    for (size_t part = 0; ok && count > 0 && part < LENGTH_OF(IDENTITY_PARTS); part++) {
        for (size_t input = 0; input < count; input++)
            values[input] = *identity_part(provenance, input, part);
        ok = write_values(file, IDENTITY_PARTS[part].name, H5T_NATIVE_INT64, values, count, error);
    }
    free(values);
    return ok;
}

#define WRITE_TEXT(name) write_text(file, #name, provenance->name, error) &&

bool attributes_write(hid_t file, const Provenance *provenance, bool is_result, Error *error) {
    const int64_t version = FORMAT_VERSION;
    const hid_t integer = H5T_NATIVE_INT64;
    const char *unit = provenance->unit == UNIT_UNKNOWN ? NULL : unit_symbol(provenance->unit);
    const size_t n_inputs = provenance->inputs.count;
    if (!(PROVENANCE_TEXTS(WRITE_TEXT) write_text(file, "length_unit", unit, error)) ||
        !write_values(file, "format_version", integer, &version, SCALAR, error) ||
        !write_texts(file, "inputs", (const char **)provenance->inputs.items, n_inputs, error))
        return false;
    return !is_result ||
           (write_identities(file, provenance, error) &&
            write_values(file, "positions_held", integer, provenance->held, 2, error) &&
            write_values(file, "positions_divided", integer, provenance->divided, 2, error) &&
            write_values(file, "shard", integer, provenance->shard, 2, error));
}
