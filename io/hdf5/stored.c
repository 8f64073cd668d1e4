#include "io/hdf5/stored.h"

#include "io/hdf5/elsewhere.h"

#include <sys/stat.h>

enum { MOST_DEPTH = 16 };

bool check_chunks(hid_t dataset, const hsize_t *chunk, hid_t selection, Error *error) {
    hsize_t low[H5S_MAX_RANK];
    hsize_t high[H5S_MAX_RANK];
    hsize_t at[H5S_MAX_RANK] = {0};
    const int rank = H5Sget_simple_extent_ndims(selection);
    if (H5Sget_select_npoints(selection) <= 0 || H5Sget_select_bounds(selection, low, high) < 0)
        return true;
    for (int axis = 0; axis < rank; axis++)
        at[axis] = low[axis] -= low[axis] % chunk[axis];
    for (int moved = 0; moved < rank;) {
        hsize_t last[H5S_MAX_RANK];
        hsize_t bytes = 0;
        for (int axis = 0; axis < rank; axis++)
            last[axis] = at[axis] + chunk[axis] - 1;
        if ((H5Dget_chunk_storage_size(dataset, at, &bytes) < 0 || bytes == 0) &&
            H5Sselect_intersect_block(selection, at, last) != 0)
            return FAIL_FILE(error, "its rows from %llu on were never written",
                             (unsigned long long)at[0]);
        for (moved = 0; moved < rank && (at[moved] += chunk[moved]) > high[moved]; moved++)
            at[moved] = low[moved];
    }
    return true;
}

static bool check_external(hid_t dataset, hid_t creation, hsize_t bytes, Error *error) {
    for (int i = 0; i < H5Pget_external_count(creation) && bytes > 0; i++) {
        const ExternalFile external = external_file(dataset, creation, (unsigned)i);
        const hsize_t part = LESSER(bytes, external.size);
        struct stat status;
        if (stat(external.path, &status) != 0 ||
            (hsize_t)status.st_size < (hsize_t)external.offset + part)
            return FAIL_FILE(error, "its values are kept in %s, which is missing or too short",
                             external.path);
        bytes -= part;
    }
    return true;
}

/* Selects in `space` what a mapping's selection takes of it. One without end is cut to the extent.
 */
static void select_within(hid_t space, hid_t wanted, H5S_seloper_t how) {
    hsize_t size[H5S_MAX_RANK];
    hsize_t start[H5S_MAX_RANK] = {0};
    hsize_t stride[H5S_MAX_RANK];
    hsize_t count[H5S_MAX_RANK];
    hsize_t block[H5S_MAX_RANK];
    const int rank = H5Sget_simple_extent_dims(space, size, NULL);
    if (H5Sget_select_type(wanted) == H5S_SEL_ALL) {
        H5Sselect_hyperslab(space, how, start, NULL, size, NULL);
    } else if (H5Sget_regular_hyperslab(wanted, start, stride, count, block) >= 0) {
        for (int axis = 0; axis < rank; axis++) {
            const hsize_t room = size[axis] - LESSER(start[axis], size[axis]);
            block[axis] = block[axis] == H5S_UNLIMITED ? room : block[axis];
            count[axis] = count[axis] == H5S_UNLIMITED ? (room + stride[axis] - 1) / stride[axis]
                                                       : count[axis];
        }
        H5Sselect_hyperslab(space, how, start, stride, count, block);
    } else if (how == H5S_SELECT_SET || H5Sget_select_type(space) != H5S_SEL_HYPERSLABS) {
        H5Sselect_copy(space, wanted);
    } else {
        H5Smodify_select(space, how, wanted);
    }
}

static bool check_at(hid_t dataset, hid_t selection, int depth, Error *error);

/* NOLINTBEGIN(misc-no-recursion): a source may be virtual itself */

/* `wanted` is the mapping's selection in the source, and `n_wanted` its size, or negative without
 * end. */
static bool check_source(const VirtualSource *source, hid_t wanted, hssize_t n_wanted, int depth,
                         Error *error) {
    hid_t file = 0;
    hid_t dataset = 0;
    hid_t space = 0;
    bool ok =
        (source->is_found || FAIL_FILE(error, "it is not there")) &&
        hdf5_open_file(source->file, &file, error) &&
        hdf5_ok(dataset = H5Dopen2(file, source->dataset, H5P_DEFAULT), source->dataset, error) &&
        hdf5_ok(space = H5Dget_space(dataset), source->dataset, error);
    if (ok) {
        select_within(space, wanted, H5S_SELECT_SET);
        ok = n_wanted < 0 ||
             (H5Sselect_valid(space) > 0 && H5Sget_select_npoints(space) >= n_wanted) ||
             FAIL_FILE(error, "%s is shorter than the part that is taken from it", source->dataset);
    }
    ok = ok && check_at(dataset, space, depth + 1, error);
    hdf5_release(space);
    hdf5_release(dataset);
    hdf5_release(file);
    return ok || FAIL_IN(error, "its source %s", source->file);
}

/* Numbered sources end with the first that is missing, as the dataset's extent does. */
static bool check_mapping(hid_t dataset, hid_t creation, size_t mapping, hid_t covered, int depth,
                          Error *error) {
    const hid_t target = H5Pget_virtual_vspace(creation, mapping);
    const hid_t wanted = H5Pget_virtual_srcspace(creation, mapping);
    const hssize_t n_wanted = H5Sget_select_npoints(target);
    select_within(covered, target, H5S_SELECT_OR);
    bool ok = true;
    for (size_t block = 0; ok && n_wanted != 0; block++) {
        const VirtualSource source = virtual_source(dataset, creation, mapping, block);
        if (source.is_numbered &&
            (!source.is_found ||
             (block > 0 &&
              strcmp(source.file, virtual_source(dataset, creation, mapping, 0).file) == 0)))
            break;
        ok = check_source(&source, wanted, n_wanted, depth, error);
        if (!source.is_numbered)
            break;
    }
    hdf5_release(wanted);
    hdf5_release(target);
    return ok;
}

static bool check_virtual(hid_t dataset, hid_t creation, int depth, Error *error) {
    const hid_t covered = H5Dget_space(dataset);
    size_t count = 0;
    H5Pget_virtual_count(creation, &count);
    H5Sselect_none(covered);
    bool ok = depth < MOST_DEPTH || FAIL_FILE(error, "its sources lead in a circle");
    for (size_t mapping = 0; ok && mapping < count; mapping++)
        ok = check_mapping(dataset, creation, mapping, covered, depth, error);
    ok = ok && (H5Sget_select_npoints(covered) >= H5Sget_simple_extent_npoints(covered) ||
                FAIL_FILE(error, "it is virtual, and some of its rows have no source"));
    hdf5_release(covered);
    return ok;
}

/* Chunks are checked only if there is a selection. */
static bool check_at(hid_t dataset, hid_t selection, int depth, Error *error) {
    const hid_t creation = H5Dget_create_plist(dataset);
    const hid_t space = H5Dget_space(dataset);
    const hid_t type = H5Dget_type(dataset);
    const H5D_layout_t layout = H5Pget_layout(creation);
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    hsize_t chunk[H5S_MAX_RANK];
    bool ok = true;
    if (layout == H5D_VIRTUAL)
        ok = check_virtual(dataset, creation, depth, error);
    else if (H5Pget_external_count(creation) > 0)
        ok = check_external(dataset, creation, (hsize_t)count * H5Tget_size(type), error);
    else if (count > 0 && H5Dget_storage_size(dataset) == 0)
        ok = FAIL_FILE(error, "it claims %lld rows, but they were never written", (long long)count);
    else if (selection > 0 && layout == H5D_CHUNKED &&
             H5Pget_chunk(creation, H5S_MAX_RANK, chunk) > 0)
        ok = check_chunks(dataset, chunk, selection, error);
    hdf5_release(type);
    hdf5_release(space);
    hdf5_release(creation);
    return ok;
}

/* NOLINTEND(misc-no-recursion) */

bool check_stored(hid_t dataset, Error *error) {
    return check_at(dataset, 0, 0, error);
}
