#include "io/hdf5/column.h"

#include "core/base/memory.h"
#include "io/hdf5/elsewhere.h"
#include "io/hdf5/stored.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A path under a missing group counts as missing. */
bool hdf5_has(hid_t file, const char *path) {
    return H5Lexists(file, path, H5P_DEFAULT) > 0;
}

static bool check_shape_and_type(Dataset *dataset, Error *error) {
    const char *path = dataset->path;
    if (!hdf5_ok(dataset->space = H5Dget_space(dataset->id), path, error))
        return false;
    const int rank = H5Sget_simple_extent_ndims(dataset->space);
    if (rank != 1)
        return FAIL_FILE(error, "%s has %d dimensions, but a column has one", path, rank);
    dataset->length = H5Sget_simple_extent_npoints(dataset->space);
    const hid_t type = H5Dget_type(dataset->id);
    const H5T_class_t kind = H5Tget_class(type);
    const size_t size = H5Tget_size(type);
    dataset->holds = H5Tequal(type, hdf5_type(dataset->column->type)) > 0 ? HOLDS_OURS
                     : kind == H5T_FLOAT || size > sizeof(int64_t)        ? HOLDS_FLOATS
                     : H5Tget_sign(type) == H5T_SGN_NONE                  ? HOLDS_UNSIGNED
                                                                          : HOLDS_SIGNED;
    hdf5_release(type);
    if (kind != H5T_INTEGER && kind != H5T_FLOAT && kind != H5T_ENUM)
        return FAIL_FILE(error, "%s does not hold numbers", path);
    return dataset->length >= 0 || FAIL_FILE(error, "%s claims an impossible length", path);
}

static bool check_filters(const Dataset *dataset, hid_t creation, Error *error) {
    for (int i = 0; i < H5Pget_nfilters(creation); i++) {
        char name[64] = "";
        const H5Z_filter_t filter =
            H5Pget_filter2(creation, (unsigned)i, NULL, NULL, NULL, sizeof name - 1, name, NULL);
        if (H5Zfilter_avail(filter) <= 0)
            return FAIL_FILE(error,
                             "%s needs the filter '%s' (%d), which this HDF5 library lacks; write "
                             "the file with gzip, or set HDF5_PLUGIN_PATH",
                             dataset->path, name, filter);
    }
    return true;
}

/* A filtered chunk that does not fit the cache is inflated again for every batch. Plain chunks are
 * read fastest with no cache. */
static bool reopen_with_cache(Dataset *dataset, hid_t file, hid_t creation, Error *error) {
    const char *path = dataset->path;
    if (H5Pget_layout(creation) != H5D_CHUNKED ||
        H5Pget_chunk(creation, 1, &dataset->chunk_rows) != 1)
        return true;
    const size_t bytes =
        H5Pget_nfilters(creation) > 0 ? 2 * dataset->chunk_rows * sizeof(long double) : 0;
    const hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
    hdf5_release(dataset->id);
    dataset->id = 0;
    const bool ok = hdf5_ok(H5Pset_chunk_cache(access, 7, bytes, 1), path, error) &&
                    hdf5_ok(dataset->id = H5Dopen2(file, path, access), path, error);
    hdf5_release(access);
    return ok;
}

/* A virtual dataset without a fixed end stops where its first source does. */
bool dataset_open(Dataset *dataset, hid_t file, const Column *column, const char *path,
                  Error *error) {
    *dataset = (Dataset){.column = column};
    snprintf(dataset->path, sizeof dataset->path, "%s", path);
    if (!check_links(file, path, error))
        return false;
    if (!hdf5_has(file, path))
        return true;
    const hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
    H5Pset_virtual_view(access, H5D_VDS_FIRST_MISSING);
    bool ok = hdf5_ok(dataset->id = H5Dopen2(file, path, access), path, error) &&
              check_shape_and_type(dataset, error);
    const hid_t creation = ok ? H5Dget_create_plist(dataset->id) : 0;
    ok = ok && hdf5_ok(creation, path, error) && check_filters(dataset, creation, error) &&
         (check_stored(dataset->id, error) || FAIL_IN(error, "%s", path)) &&
         reopen_with_cache(dataset, file, creation, error);
    hdf5_release(creation);
    hdf5_release(access);
    return ok;
}

static bool read_rows(const Dataset *dataset, hsize_t first, hsize_t rows, hid_t type, void *values,
                      Error *error) {
    const char *path = dataset->path;
    const hid_t memory = H5Screate_simple(1, &rows, NULL);
    const bool ok =
        hdf5_ok(H5Sselect_hyperslab(dataset->space, H5S_SELECT_SET, &first, NULL, &rows, NULL),
                path, error) &&
        (dataset->chunk_rows == 0 ||
         check_chunks(dataset->id, &dataset->chunk_rows, dataset->space, error) ||
         FAIL_IN(error, "%s", path)) &&
        hdf5_ok(H5Dread(dataset->id, type, memory, dataset->space, H5P_DEFAULT, values), path,
                error);
    hdf5_release(memory);
    return ok;
}

typedef union {
    int64_t whole;
    double real;
} Wide;

static bool narrow(const Dataset *dataset, Wide value, void *values, size_t row) {
    if (dataset->holds == HOLDS_FLOATS &&
        !(value.real >= -0x1p63 && value.real < 0x1p63 && value.real == floor(value.real)))
        return false;
    const int64_t whole = dataset->holds == HOLDS_FLOATS ? (int64_t)value.real : value.whole;
    if (dataset->holds == HOLDS_UNSIGNED && whole < 0)
        return false;
    switch (dataset->column->type) {
    case TYPE_uint8_t:
        return (((uint8_t *)values)[row] = (uint8_t)whole) == whole;
    case TYPE_int32_t:
        return (((int32_t *)values)[row] = (int32_t)whole) == whole;
    case TYPE_uint32_t:
        return (((uint32_t *)values)[row] = (uint32_t)whole) == whole;
    default:
        ((int64_t *)values)[row] = whole;
        return true;
    }
}

/* HDF5 would clamp, truncate or wrap in silence, so integers are read wide and narrowed here. */
bool dataset_read(const Dataset *dataset, int64_t first, size_t count, void *values, Error *error) {
    const Type type = dataset->column->type;
    if (count == 0)
        return true;
    if (type == TYPE_float || type == TYPE_double || dataset->holds == HOLDS_OURS)
        return read_rows(dataset, (hsize_t)first, count, hdf5_type(type), values, error);
    const hid_t wide_types[] = {[HOLDS_SIGNED] = H5T_NATIVE_INT64,
                                [HOLDS_UNSIGNED] = H5T_NATIVE_UINT64,
                                [HOLDS_FLOATS] = H5T_NATIVE_DOUBLE};
    Wide *wide = memory_new(count, sizeof *wide, error);
    bool ok =
        wide && read_rows(dataset, (hsize_t)first, count, wide_types[dataset->holds], wide, error);
    for (size_t row = 0; ok && row < count; row++)
        ok = narrow(dataset, wide[row], values, row) ||
             FAIL_FILE(error, "%s holds a value that is not a whole number within its range",
                       dataset->path);
    free(wide);
    return ok;
}

void dataset_close(const Dataset *dataset) {
    hdf5_release(dataset->space);
    hdf5_release(dataset->id);
}
