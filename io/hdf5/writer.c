/* Writes events or results. A write only copies values into chunks. Full chunks are deflated by
 * whichever threads drain them, outside HDF5's lock, and then stored as they are. */
#include "io/hdf5/attributes.h"
#include "io/hdf5/format.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* Plain hits come in larger chunks, which a reader can go on locating quickly in a large file. */
enum { CHUNK_BYTES = 1 << 18, PLAIN_HITS_CHUNK_BYTES = 1 << 22 };
static const char WRITING[] = "cannot write";

typedef struct Chunk {
    struct Chunk *next;
    size_t column, bytes;
    hsize_t first_row;
    _Alignas(int64_t) unsigned char data[];
} Chunk;

typedef struct {
    Chunk *top;
    size_t count;
} Chunks;

/* The threads that fill chunks wait for the file when it is behind by so many chunks, and by so
 * many batches. With less, it would run dry between a GPU's large batches. */
enum { CHUNKS_BEHIND = 128, BATCHES_BEHIND = 12 };

typedef struct {
    Writer writer;
    int compression;
    int descriptor;           /* of the file, beside HDF5's own */
    _Atomic size_t n_flushed; /* chunks */

    /* For writes. */
    Chunk *open[COLUMN_COUNT];
    hsize_t rows[COLUMN_COUNT];
    int64_t written[LEVEL_COUNT];

    pthread_mutex_t lists; /* guards the next five */
    pthread_cond_t has_caught_up;
    Chunks full, spare[2]; /* of the two sizes */
    size_t most_behind;    /* full chunks */
    bool is_draining;

    /* Under HDF5's lock. */
    hid_t file, datasets[COLUMN_COUNT];
    hsize_t extent[COLUMN_COUNT];
} Hdf5Writer;

static size_t chunk_bytes(const Hdf5Writer *self, size_t column) {
    return self->compression == 0 && (column == COLUMN_x || column == COLUMN_y)
               ? PLAIN_HITS_CHUNK_BYTES
               : CHUNK_BYTES;
}

static Chunks *spare_for(Hdf5Writer *self, size_t column) {
    return &self->spare[chunk_bytes(self, column) > CHUNK_BYTES];
}

static void push(Hdf5Writer *self, Chunks *list, Chunk *chunk) {
    pthread_mutex_lock(&self->lists);
    chunk->next = list->top;
    *list = (Chunks){chunk, list->count + 1};
    pthread_mutex_unlock(&self->lists);
}

static Chunk *pop(Hdf5Writer *self, Chunks *list) {
    pthread_mutex_lock(&self->lists);
    Chunk *chunk = list->top;
    if (chunk)
        *list = (Chunks){chunk->next, list->count - 1};
    if (self->full.count == self->most_behind)
        pthread_cond_broadcast(&self->has_caught_up);
    pthread_mutex_unlock(&self->lists);
    return chunk;
}

static bool begin_chunk(Hdf5Writer *self, size_t column, Error *error) {
    Chunk *chunk = pop(self, spare_for(self, column));
    if (!chunk && !(chunk = memory_new(1, sizeof *chunk + chunk_bytes(self, column), error)))
        return false;
    if (self->open[column])
        push(self, &self->full, self->open[column]);
    self->open[column] = chunk;
    chunk->column = column;
    chunk->bytes = 0;
    chunk->first_row = self->rows[column];
    return true;
}

/* Offsets are moved past the rows of earlier batches. */
static bool append(Hdf5Writer *self, size_t index, const void *values, size_t count, Error *error) {
    const Column *column = &COLUMNS[index];
    for (size_t done = 0; done < count;) {
        if (self->open[index]->bytes == chunk_bytes(self, index) &&
            !begin_chunk(self, index, error))
            return false;
        Chunk *chunk = self->open[index];
        const size_t room = (chunk_bytes(self, index) - chunk->bytes) / column->size;
        const size_t rows = count - done < room ? count - done : room;
        void *target = chunk->data + chunk->bytes;
        memcpy(target, (const char *)values + done * column->size, rows * column->size);
        if (column->into != VALUES)
            for (size_t row = 0; row < rows; row++)
                ((int64_t *)target)[row] += self->written[column->into];
        chunk->bytes += rows * column->size;
        self->rows[index] += rows;
        done += rows;
    }
    return true;
}

static void allow_behind(Hdf5Writer *self, const Batch *batch) {
    size_t chunks = 0;
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if (COLUMNS[i].part & self->writer.parts)
            chunks += BATCHES_BEHIND * batch->count[COLUMNS[i].level] * COLUMNS[i].size /
                      chunk_bytes(self, i);
    pthread_mutex_lock(&self->lists);
    self->most_behind = GREATER(self->most_behind, GREATER(chunks, CHUNKS_BEHIND));
    pthread_cond_broadcast(&self->has_caught_up);
    pthread_mutex_unlock(&self->lists);
}

static bool write_hdf5(Writer *writer, const Batch *batch, Error *error) {
    Hdf5Writer *self = (Hdf5Writer *)writer;
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if ((COLUMNS[i].part & writer->parts) &&
            !append(self, i, batch_values(batch, i, COLUMNS[i].into != VALUES),
                    batch->count[COLUMNS[i].level], error))
            return false;
    for (size_t level = 0; level < LEVEL_COUNT; level++)
        self->written[level] += (int64_t)batch->count[level];
    allow_behind(self, batch);
    return true;
}

static bool create_dataset(Hdf5Writer *self, size_t index, hsize_t chunk_rows, Error *error) {
    const hsize_t none = 0;
    const hsize_t unlimited = H5S_UNLIMITED;
    const hid_t space = H5Screate_simple(1, &none, &unlimited);
    const hid_t links = H5Pcreate(H5P_LINK_CREATE);
    const hid_t layout = H5Pcreate(H5P_DATASET_CREATE);
    const bool ok =
        hdf5_ok(H5Pset_create_intermediate_group(links, 1), WRITING, error) &&
        hdf5_ok(H5Pset_obj_track_times(layout, false), WRITING, error) &&
        hdf5_ok(H5Pset_chunk(layout, 1, &chunk_rows), WRITING, error) &&
        (self->compression == 0 ||
         (hdf5_ok(H5Pset_shuffle(layout), WRITING, error) &&
          hdf5_ok(H5Pset_deflate(layout, (unsigned)self->compression), WRITING, error))) &&
        hdf5_ok(self->datasets[index] =
                    H5Dcreate2(self->file, COLUMNS[index].path, hdf5_type(COLUMNS[index].type),
                               space, links, layout, H5P_DEFAULT),
                WRITING, error);
    hdf5_release(layout);
    hdf5_release(links);
    hdf5_release(space);
    return ok;
}

/* `packed` is the chunk as the file holds it, and `rows` its length there. */
static bool store(Hdf5Writer *self, const Chunk *chunk, hsize_t rows, const void *packed,
                  size_t size, Error *error) {
    const size_t index = chunk->column;
    const hsize_t end = chunk->first_row + chunk->bytes / COLUMNS[index].size;
    hdf5_lock();
    bool ok = self->datasets[index] > 0 || create_dataset(self, index, rows, error);
    if (ok && end > self->extent[index]) {
        self->extent[index] = end;
        ok = hdf5_ok(H5Dset_extent(self->datasets[index], &end), WRITING, error);
    }
    if (ok && chunk->bytes > 0)
        ok = hdf5_ok(
            H5Dwrite_chunk(self->datasets[index], H5P_DEFAULT, 0, &chunk->first_row, size, packed),
            WRITING, error);
    hdf5_unlock();
    return ok;
}

/* HDF5's shuffle filter, then its deflate filter. */
static bool deflate_and_store(Hdf5Writer *self, const Chunk *chunk, size_t rows, Error *error) {
    const size_t width = COLUMNS[chunk->column].size;
    const size_t bytes = rows * width;
    uLongf size = compressBound(bytes);
    unsigned char *shuffled = memory_new(bytes + size, 1, error);
    if (!shuffled)
        return false;
    for (size_t byte = 0; byte < width; byte++)
        for (size_t row = 0; row < rows; row++)
            shuffled[byte * rows + row] = chunk->data[row * width + byte];
    unsigned char *packed = shuffled + bytes;
    const bool ok = compress2(packed, &size, shuffled, bytes, self->compression) == Z_OK
                        ? store(self, chunk, rows, packed, size, error)
                        : FAIL_MEMORY(error);
    free(shuffled);
    return ok;
}

/* A column that fits in one chunk gets a chunk of just its size. */
static bool flush(Hdf5Writer *self, Chunk *chunk, Error *error) {
    const size_t width = COLUMNS[chunk->column].size;
    const size_t only = chunk->bytes > 0 ? chunk->bytes : width;
    const size_t bytes = chunk->first_row == 0 ? only : chunk_bytes(self, chunk->column);
    memset(chunk->data + chunk->bytes, 0, bytes - chunk->bytes);
    return self->compression > 0 ? deflate_and_store(self, chunk, bytes / width, error)
                                 : store(self, chunk, bytes / width, chunk->data, bytes, error);
}

/* The file is synced in the end, so the disk is set to work on the way. */
static bool flush_full(Hdf5Writer *self, Error *error) {
    enum { CHUNKS_A_START = 128 };
    bool ok = true;
    for (Chunk *chunk; ok && (chunk = pop(self, &self->full));) {
        ok = flush(self, chunk, error);
        push(self, spare_for(self, chunk->column), chunk);
        if (++self->n_flushed % CHUNKS_A_START == 0)
            sync_file_range(self->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    }
    return ok;
}

/* With nothing to deflate, a second thread would only slow the first, by taking turns at HDF5's
 * lock. It goes back to work instead, once the file is not far behind. */
static bool drain_hdf5(Writer *writer, Error *error) {
    Hdf5Writer *self = (Hdf5Writer *)writer;
    if (self->compression > 0)
        return flush_full(self, error);
    pthread_mutex_lock(&self->lists);
    while (self->is_draining && self->full.count > self->most_behind)
        pthread_cond_wait(&self->has_caught_up, &self->lists);
    const bool is_left = self->is_draining;
    self->is_draining = true;
    pthread_mutex_unlock(&self->lists);
    if (is_left)
        return true;
    const bool ok = flush_full(self, error);
    pthread_mutex_lock(&self->lists);
    self->is_draining = false;
    pthread_cond_broadcast(&self->has_caught_up);
    pthread_mutex_unlock(&self->lists);
    return ok;
}

/* On a full disk, it may be only a close that fails. An id is never closed twice. */
static bool close_file(Hdf5Writer *self, Error *error) {
    bool ok = true;
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        if (self->datasets[i] > 0)
            ok &= hdf5_ok(H5Dclose(self->datasets[i]), WRITING, error);
        self->datasets[i] = 0;
    }
    if (self->file > 0)
        ok &= hdf5_ok(H5Fclose(self->file), WRITING, error);
    self->file = 0;
    return ok;
}

static bool finish_hdf5(Writer *writer, const Provenance *provenance, Error *error) {
    Hdf5Writer *self = (Hdf5Writer *)writer;
    if (!flush_full(self, error))
        return false;
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if (self->open[i] && !flush(self, self->open[i], error))
            return false;
    hdf5_lock();
    const bool ok = attributes_write(self->file, provenance, writer->parts & PART_RINGS, error) &&
                    hdf5_ok(H5Fflush(self->file, H5F_SCOPE_LOCAL), WRITING, error) &&
                    close_file(self, error);
    hdf5_unlock();
    return ok;
}

static void close_hdf5(Writer *writer) {
    Hdf5Writer *self = (Hdf5Writer *)writer;
    Error ignored;
    hdf5_lock();
    if (self->file > 0)
        hdf5_divert(self->file);
    close_file(self, &ignored);
    hdf5_unlock();
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        free(self->open[i]);
    Chunks *const lists[] = {&self->full, &self->spare[0], &self->spare[1]};
    for (size_t i = 0; i < LENGTH_OF(lists); i++)
        for (Chunk *chunk; (chunk = pop(self, lists[i]));)
            free(chunk);
    if (self->descriptor >= 0)
        close(self->descriptor);
    pthread_cond_destroy(&self->has_caught_up);
    pthread_mutex_destroy(&self->lists);
}

Writer *hdf5_writer_open(Target target, Error *error) {
    Hdf5Writer *self = memory_new(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->writer = (Writer){write_hdf5, drain_hdf5, finish_hdf5, close_hdf5, target.parts, true};
    self->compression = target.compression;
    pthread_mutex_init(&self->lists, NULL);
    pthread_cond_init(&self->has_caught_up, NULL);
    hdf5_lock();
    bool ok = hdf5_create_file(target.path, &self->file, error);
    hdf5_unlock();
    self->descriptor = open(target.path, O_RDONLY | O_CLOEXEC);
    const int64_t zero = 0;
    for (size_t i = 0; ok && i < COLUMN_COUNT; i++)
        if (COLUMNS[i].part & target.parts)
            ok = begin_chunk(self, i, error) &&
                 append(self, i, &zero, COLUMNS[i].into != VALUES, error);
    if (ok)
        return &self->writer;
    close_hdf5(&self->writer);
    free(self);
    return NULL;
}
