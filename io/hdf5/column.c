#include "io/hdf5/column.h"

#include "core/base/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A path under a missing group counts as missing. */
bool hdf5_has(hid_t file, const char *path) {
    return H5Lexists(file, path, H5P_DEFAULT) > 0;
}

static bool check_shape_and_type(Dataset *dataset, Error *error) {
    const char *path = dataset->column->path;
    if (!hdf5_ok(dataset->space = H5Dget_space(dataset->id), path, error))
        return false;
    const int rank = H5Sget_simple_extent_ndims(dataset->space);
    if (rank != 1)
        return FAIL_FILE(error, "%s has %d dimensions, but a column has one", path, rank);
    dataset->length = H5Sget_simple_extent_npoints(dataset->space);
    const hid_t type = H5Dget_type(dataset->id);
    const H5T_class_t kind = H5Tget_class(type);
    hdf5_release(type);
    dataset->holds_floats = kind == H5T_FLOAT;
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
                             dataset->column->path, name, filter);
    }
    return true;
}

/* Offsets that were never written read as zeros, which would be empty events without end. Deflate
 * shrinks nothing to less than about a thousandth. */
static bool check_stored(const Dataset *dataset, hid_t creation, Error *error) {
    if (dataset->column->into == VALUES || dataset->length < (1 << 20) ||
        H5Pget_layout(creation) == H5D_VIRTUAL ||
        H5Dget_storage_size(dataset->id) >= (hsize_t)dataset->length / 2048)
        return true;
    return FAIL_FILE(error, "%s claims %" PRId64 " entries, but the file does not hold them",
                     dataset->column->path, dataset->length);
}

/* A filtered chunk that does not fit the cache is inflated again for every batch. Plain chunks are
 * read fastest with no cache. */
static bool reopen_with_cache(Dataset *dataset, hid_t file, hid_t creation, Error *error) {
    const char *path = dataset->column->path;
    hsize_t rows = 0;
    if (H5Pget_layout(creation) != H5D_CHUNKED || H5Pget_chunk(creation, 1, &rows) != 1)
        return true;
    const size_t bytes = H5Pget_nfilters(creation) > 0 ? 2 * rows * sizeof(long double) : 0;
    const hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
    hdf5_release(dataset->id);
    dataset->id = 0;
    const bool ok = hdf5_ok(H5Pset_chunk_cache(access, 7, bytes, 1), path, error) &&
                    hdf5_ok(dataset->id = H5Dopen2(file, path, access), path, error);
    hdf5_release(access);
    return ok;
}

bool dataset_open(Dataset *dataset, hid_t file, const Column *column, Error *error) {
    *dataset = (Dataset){.column = column};
    if (!hdf5_has(file, column->path))
        return true;
    if (!hdf5_ok(dataset->id = H5Dopen2(file, column->path, H5P_DEFAULT), column->path, error) ||
        !check_shape_and_type(dataset, error))
        return false;
    const hid_t creation = H5Dget_create_plist(dataset->id);
    const bool ok =
        hdf5_ok(creation, column->path, error) && check_filters(dataset, creation, error) &&
        check_stored(dataset, creation, error) && reopen_with_cache(dataset, file, creation, error);
    hdf5_release(creation);
    return ok;
}

/* HDF5 would clamp or truncate in silence. */
static H5T_conv_ret_t refuse_loss(H5T_conv_except_t loss, hid_t from, hid_t to, void *source,
                                  void *target, void *is_refused) {
    (void)loss, (void)from, (void)to, (void)source, (void)target;
    *(bool *)is_refused = true;
    return H5T_CONV_ABORT;
}

static bool read_rows(const Dataset *dataset, hsize_t first, hsize_t rows, hid_t type,
                      hid_t transfer, void *values, Error *error) {
    const char *path = dataset->column->path;
    const hid_t memory = H5Screate_simple(1, &rows, NULL);
    const bool ok =
        hdf5_ok(H5Sselect_hyperslab(dataset->space, H5S_SELECT_SET, &first, NULL, &rows, NULL),
                path, error) &&
        hdf5_ok(H5Dread(dataset->id, type, memory, dataset->space, transfer, values), path, error);
    hdf5_release(memory);
    return ok;
}

/* Only from a native float does HDF5 tell rightly whether a number is whole. */
static bool read_through_doubles(const Dataset *dataset, hsize_t first, size_t count,
                                 hid_t transfer, void *values, Error *error) {
    const Column *column = dataset->column;
    double *numbers = memory_new(count, sizeof *numbers, error);
    const bool ok =
        numbers &&
        read_rows(dataset, first, count, H5T_NATIVE_DOUBLE, H5P_DEFAULT, numbers, error) &&
        hdf5_ok(
            H5Tconvert(H5T_NATIVE_DOUBLE, hdf5_type(column->type), count, numbers, NULL, transfer),
            column->path, error);
    if (ok)
        memcpy(values, numbers, count * column->size);
    free(numbers);
    return ok;
}

bool dataset_read(const Dataset *dataset, int64_t first, size_t count, void *values, Error *error) {
    if (count == 0)
        return true;
    const Column *column = dataset->column;
    const bool is_integer = column->type != TYPE_float && column->type != TYPE_double;
    bool is_refused = false;
    const hid_t transfer = H5Pcreate(H5P_DATASET_XFER);
    const bool ok =
        hdf5_ok(H5Pset_type_conv_cb(transfer, is_integer ? refuse_loss : NULL, &is_refused),
                column->path, error) &&
        (is_integer && dataset->holds_floats
             ? read_through_doubles(dataset, (hsize_t)first, count, transfer, values, error)
             : read_rows(dataset, (hsize_t)first, count, hdf5_type(column->type), transfer, values,
                         error));
    hdf5_release(transfer);
    if (is_refused)
        return FAIL_FILE(error, "%s holds a value that is not a whole number within its range",
                         column->path);
    return ok;
}

void dataset_close(const Dataset *dataset) {
    hdf5_release(dataset->space);
    hdf5_release(dataset->id);
}
