#include "io/identity.h"

#include "io/hdf5/format.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

static int64_t mixed(int64_t sum, int64_t value) {
    const uint64_t product = ((uint64_t)sum ^ (uint64_t)value) * 0x9E3779B97F4A7C15;
    return (int64_t)(product ^ product >> 29U) | 1;
}

/* Not the device's number, which differs between the clients of one file server. */
static Identity stamp_files(const Input *input, int64_t *bytes) {
    Identity identity = {0};
    for (size_t i = 0; i < input->needed.count; i++) {
        struct stat status = {0};
        stat(input->needed.items[i], &status);
        identity.place = mixed(identity.place, (int64_t)status.st_ino);
        identity.stamp = mixed(mixed(mixed(identity.stamp, status.st_size), status.st_mtim.tv_sec),
                               status.st_mtim.tv_nsec);
        *bytes += status.st_size;
    }
    return identity;
}

static bool list_legacy(Input *input, Error *error) {
    static const char *const COMPANIONS[] = {LEGACY_POINTS, LEGACY_TRACKS};
    bool ok = true;
    for (size_t i = 0; ok && i < input->files.count; i++) {
        ok = texts_add(&input->needed, input->files.items[i].path, error);
        char path[PATH_MAX];
        for (size_t kind = 0; ok && kind < LENGTH_OF(COMPANIONS); kind++)
            ok = !legacy_companion(&input->files.items[i], COMPANIONS[kind], path) ||
                 texts_add(&input->needed, path, error);
    }
    return ok;
}

bool identity_begin(Input *input, Error *error) {
    int64_t bytes = 0;
    if (input->pipe)
        return true;
    if (!(input->format == FORMAT_LEGACY ? list_legacy(input, error)
          : input->format == FORMAT_HDF5 ? hdf5_list_needed(input->path, &input->needed, error)
                                         : texts_add(&input->needed, input->path, error)))
        return false;
    if (input->tracks && !texts_add(&input->needed, input->tracks, error))
        return false;
    input->identity = stamp_files(input, &bytes);
    return true;
}

bool identity_check(const Input *input, Error *error) {
    int64_t bytes = 0;
    const Identity now = stamp_files(input, &bytes);
    return (now.place == input->identity.place && now.stamp == input->identity.stamp) ||
           FAIL_FILE(error, "%s: it%s was changed, cut short or removed while it was being read",
                     input->path, input->needed.count > 1 ? ", or a file that it needs," : "");
}

int64_t identity_bytes(const Input *input) {
    int64_t bytes = 0;
    stamp_files(input, &bytes);
    return bytes;
}

enum { SAMPLES = 64, SAMPLE_BYTES = 4096 };

/* A file no larger than the samples together is summed whole. */
static bool sum_samples(const char *path, off_t n_samples, uLong *sum, int64_t *size,
                        Error *error) {
    struct stat status;
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail_reading(path, error);
    bool ok = fstat(file, &status) == 0;
    const off_t last = ok && status.st_size > SAMPLE_BYTES ? status.st_size - SAMPLE_BYTES : 0;
    for (off_t sample = 0; ok && sample < n_samples; sample++) {
        unsigned char bytes[SAMPLE_BYTES];
        const ssize_t count = pread(file, bytes, sizeof bytes, last * sample / (n_samples - 1));
        ok = count >= 0;
        *sum = crc32(*sum, bytes, ok ? (uInt)count : 0);
    }
    if (ok)
        *size += status.st_size;
    else
        fail_reading(path, error);
    close(file);
    return ok;
}

bool identity_add_fingerprint(Input *input, Error *error) {
    const size_t n_files = input->files.count;
    uLong sum = 0;
    int64_t size = (int64_t)n_files;
    if (n_files == 0 && !input->pipe && !sum_samples(input->path, SAMPLES, &sum, &size, error))
        return false;
    if (input->tracks && !sum_samples(input->tracks, SAMPLES, &sum, &size, error))
        return false;
    for (size_t i = 0; i < n_files; i += 1 + n_files / SAMPLES)
        if (!sum_samples(input->files.items[i].path, 8, &sum, &size, error))
            return false;
    for (size_t i = 0; i < n_files; i++)
        sum = crc32(sum, (const Bytef *)&input->files.items[i].number, sizeof(int64_t));
    input->identity.fingerprint = (int64_t)((uint64_t)(size & INT32_MAX) << 32 | sum);
    return true;
}

bool identity_add_checksum(Input *input, Error *error) {
    int64_t all = 0;
    for (size_t i = 0; i < input->needed.count; i++) {
        const int file = open(input->needed.items[i], O_RDONLY | O_CLOEXEC);
        unsigned char bytes[1 << 16];
        uLong sum = 0;
        ssize_t count = -1;
        while (file >= 0 && (count = read(file, bytes, sizeof bytes)) > 0)
            sum = crc32(sum, bytes, (uInt)count);
        if (count < 0)
            fail_reading(input->needed.items[i], error);
        if (file >= 0)
            close(file);
        if (count < 0)
            return false;
        all = mixed(all, (int64_t)sum << 1);
    }
    input->identity.checksum = all;
    return true;
}
