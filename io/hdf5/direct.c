#include "io/hdf5/direct.h"

#include <limits.h>
#include <string.h>

/* Versions of HDF5 disagree on whether an address counts the user block. */
static bool is_in_file(hid_t dataset, const char *path) {
    char name[PATH_MAX] = "";
    hsize_t user_block = 1;
    const hid_t file = H5Iget_file_id(dataset);
    const hid_t creation = H5Fget_create_plist(file);
    H5Pget_userblock(creation, &user_block);
    H5Fget_name(file, name, sizeof name);
    hdf5_release(creation);
    hdf5_release(file);
    return user_block == 0 && strcmp(name, path) == 0;
}

bool dataset_is_plain(const Dataset *dataset, const char *path) {
    const hid_t creation = H5Dget_create_plist(dataset->id);
    const bool is = dataset->holds == HOLDS_OURS && H5Pget_nfilters(creation) == 0 &&
                    H5Pget_external_count(creation) == 0 &&
                    (dataset->chunk_rows > 0 || H5Pget_layout(creation) == H5D_CONTIGUOUS);
    hdf5_release(creation);
    return is && is_in_file(dataset->id, path);
}

/* The address of a row, or HADDR_UNDEF. HDF5 finds a chunk's by passing all the chunks before it,
 * each of which takes as long as copying 100 bytes. */
static haddr_t address_of(const Dataset *dataset, hsize_t row) {
    enum { BYTES_A_PASSED_CHUNK = 200, LEAST_CHUNK_BYTES = 1 << 16 };
    const hsize_t width = dataset->column->size;
    haddr_t address = HADDR_UNDEF;
    hsize_t start = 0;
    if (dataset->chunk_rows == 0) {
        address = H5Dget_offset(dataset->id);
    } else {
        const hsize_t whole = dataset->chunk_rows * width;
        hsize_t stored = 0;
        unsigned filters;
        start = row - row % dataset->chunk_rows;
        if (whole < LEAST_CHUNK_BYTES + row / dataset->chunk_rows * BYTES_A_PASSED_CHUNK ||
            H5Dget_chunk_info_by_coord(dataset->id, &start, &filters, &address, &stored) < 0 ||
            stored != whole)
            return HADDR_UNDEF;
    }
    return address < INT64_MAX / 2 ? address + (row - start) * width : HADDR_UNDEF;
}

bool dataset_read_later(const Dataset *dataset, int64_t first, size_t count, void *values,
                        Fetches *fetches, Error *error) {
    const size_t width = dataset->column->size;
    for (size_t done = 0; done < count;) {
        const hsize_t row = (hsize_t)first + done;
        const haddr_t address = address_of(dataset, row);
        char *to = (char *)values + done * width;
        if (address == HADDR_UNDEF)
            return dataset_read(dataset, (int64_t)row, count - done, to, error);
        const size_t room =
            dataset->chunk_rows ? dataset->chunk_rows - row % dataset->chunk_rows : count;
        const size_t rows = LESSER(room, count - done);
        if (!ARRAY_PUSH(fetches->list, ((Fetch){(int64_t)address, rows * width, to}), error))
            return false;
        done += rows;
    }
    return true;
}
