/* Our reader of HDF5, on files that are sound as HDF5 and hold anything; the library's own parser
 * is not ours. The input is a list of datasets: a letter for the column, digits for the type and
 * the length, and a character for each value. */
#include "io/hdf5/file.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

static double value_of(uint8_t letter) {
    static const double ODD[] = {0.5, 1e30, -1e30, NAN, 0x1p31, 0x1p32, 0x1p62, -0x1p63};
    return letter >= 256 - LENGTH_OF(ODD) ? ODD[255 - letter] : letter - '0';
}

static void add_dataset(hid_t file, const uint8_t *record, hsize_t length) {
    const hid_t types[] = {H5T_STD_I64LE, H5T_IEEE_F32LE, H5T_IEEE_F64BE, H5T_STD_U8LE,
                           H5T_STD_U64BE, H5T_STD_I16BE,  H5T_C_S1,       H5T_STD_B8LE};
    double values[UINT8_MAX];
    for (size_t i = 0; i < length; i++)
        values[i] = value_of(record[3 + i]);
    const hid_t space = H5Screate_simple(1, &length, NULL);
    const hid_t links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    const hid_t dataset =
        H5Dcreate2(file, COLUMNS[(uint8_t)(record[0] - 'A') % COLUMN_COUNT].path,
                   types[record[1] % LENGTH_OF(types)], space, links, H5P_DEFAULT, H5P_DEFAULT);
    H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    hdf5_release(dataset);
    hdf5_release(links);
    hdf5_release(space);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *path = scratch_path("events.h5");
    Error error;
    hid_t file;
    hdf5_lock();
    REQUIRE(hdf5_create_file(path, &file, &error));
    for (size_t at = 0; at + 3 <= size;) {
        const size_t length = data[at + 2] % 16;
        if (at + 3 + length <= size)
            add_dataset(file, data + at, length);
        at += 3 + length;
    }
    hdf5_release(file);
    hdf5_unlock();
    const Reading reading = {.wanted = EVENT_PARTS | RESULT_PARTS};
    read_both_ways(path, &reading);
    return 0;
}
