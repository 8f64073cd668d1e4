#include "tests/fuzz/fuzz.h"

#include "core/base/pending.h"

static char folder[PATH_MAX / 2];

static void remove_folder(void) {
    remove_tree(folder);
}

char *scratch_path(const char *name) {
    static char path[PATH_MAX];
    if (!*folder) {
        snprintf(folder, sizeof folder, "%s/ennring-fuzz-XXXXXX", scratch_folder());
        REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0);
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

char *scratch_file(const char *name, const uint8_t *data, size_t size) {
    char *path = scratch_path(name);
    FILE *file = fopen(path, "wbe");
    REQUIRE(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    return path;
}

static void check_offsets(const Batch *batch) {
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        if (!(COLUMNS[i].part & batch->parts) || COLUMNS[i].into == VALUES)
            continue;
        const int64_t *offsets = batch_values(batch, i, 0);
        const size_t rows = batch->count[COLUMNS[i].level];
        REQUIRE(offsets[0] == 0 && (size_t)offsets[rows] == batch->count[COLUMNS[i].into]);
        for (size_t row = 0; row < rows; row++)
            REQUIRE(offsets[row] <= offsets[row + 1]);
    }
}

static bool read_all(char *path, const Reading *reading, BatchLimit limit, Batch *all) {
    Error error = {0};
    Input input;
    Batch batch = {0};
    size_t n_taken;
    Reader *reader = input_identify(&input, &path, 1, reading, &n_taken, &error)
                         ? input_open(&input, reading, &error)
                         : NULL;
    bool ok = reader && batch_reset(all, reader->parts | PART_ID | PART_ORIGIN, &error);
    while (ok && (ok = reader_read(reader, &batch, limit, &error)) && batch.count[EVENTS] > 0) {
        check_offsets(&batch);
        REQUIRE(batch_append(all, &batch, 0, batch.count[EVENTS], &error));
    }
    REQUIRE(ok || (error.code != ENNRING_OK && strstr(error.message, folder)));
    batch_free(&batch);
    reader_close(reader);
    input_free(&input);
    return ok;
}

void read_both_ways(char *path, const Reading *reading) {
    Batch whole = {0};
    Batch single = {0};
    const bool ok = read_all(path, reading, COPY_LIMIT, &whole);
    REQUIRE(ok == read_all(path, reading, (BatchLimit){1, 1, NULL}, &single));
    REQUIRE(!ok || memcmp(whole.count, single.count, sizeof whole.count) == 0);
    for (size_t i = 0; ok && i < COLUMN_COUNT; i++)
        REQUIRE(!(COLUMNS[i].part & whole.parts) ||
                memcmp(batch_values(&whole, i, 0), batch_values(&single, i, 0),
                       whole.count[COLUMNS[i].level] * COLUMNS[i].size) == 0);
    batch_free(&whole);
    batch_free(&single);
}
