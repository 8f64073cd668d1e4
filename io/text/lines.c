#include "io/text/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { BLOCK = 1 << 16 };

struct Lines {
    char path[PATH_MAX];
    int file;
    Pipe *pipe; /* in its place */
    off_t size, offset;
    int64_t number;
    bool is_gzip, is_in_member, is_at_end, follows_return;
    z_stream stream;
    char *next, *end; /* the text that is not given yet; *end is '\0' */
    unsigned char packed[BLOCK];
    char text[LONGEST_LINE + BLOCK + 1];
};

static bool read_at(const Lines *lines, off_t offset, void *block, size_t size, size_t *count,
                    Error *error) {
    if (lines->pipe)
        return pipe_read(lines->pipe, offset, block, size, count, error);
    const ssize_t result = pread(lines->file, block, size, offset);
    *count = result > 0 ? (size_t)result : 0;
    return result >= 0 || FAIL_FILE(error, "cannot read: %s", strerror(errno));
}

static bool open_file(Lines *lines, Error *error) {
    struct stat status;
    lines->file = open(lines->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (lines->file < 0 || fstat(lines->file, &status) != 0)
        return FAIL_FILE(error, "cannot read: %s", strerror(errno));
    lines->size = status.st_size;
    return true;
}

static bool look_for_gzip(Lines *lines, Error *error) {
    unsigned char magic[2] = {0};
    size_t count;
    if (!read_at(lines, 0, magic, sizeof magic, &count, error) ||
        (count == 1 && !read_at(lines, 1, magic + 1, 1, &count, error)))
        return false;
    if (magic[0] != 0x1F || magic[1] != 0x8B)
        return true;
    lines->is_gzip = inflateInit2(&lines->stream, 16 + MAX_WBITS) == Z_OK;
    return lines->is_gzip || FAIL_MEMORY(error);
}

Lines *lines_open(TextFile file, Error *error) {
    Lines *lines = malloc(sizeof *lines); /* not zeroed, since most of it is seldom touched */
    if (!lines) {
        FAIL_MEMORY(error);
        return NULL;
    }
    memset(lines, 0, offsetof(Lines, packed));
    snprintf(lines->path, sizeof lines->path, "%s", file.path);
    lines->next = lines->end = lines->text;
    *lines->end = '\0';
    lines->file = -1;
    lines->pipe = file.pipe;
    if ((file.pipe || open_file(lines, error)) && look_for_gzip(lines, error))
        return lines;
    error_prefix(error, "%s", file.path);
    lines_close(lines);
    return NULL;
}

static bool read_block(Lines *lines, void *block, size_t *count, Error *error) {
    if (!read_at(lines, lines->offset, block, BLOCK, count, error))
        return false;
    lines->offset += (off_t)*count;
    return true;
}

/* gzread would drop, in silence, whatever follows the last whole member. */
static bool inflate_block(Lines *lines, size_t *count, Error *error) {
    z_stream *stream = &lines->stream;
    stream->next_out = (Bytef *)lines->end;
    stream->avail_out = BLOCK;
    while (stream->avail_out == BLOCK) {
        if (stream->avail_in == 0) {
            if (!read_block(lines, lines->packed, count, error))
                return false;
            stream->next_in = lines->packed;
            stream->avail_in = (uInt)*count;
            if (*count == 0 && !lines->is_in_member)
                return true;
        }
        /* Tape archivers pad a file with zeros. */
        while (!lines->is_in_member && stream->avail_in > 0 && *stream->next_in == 0)
            stream->next_in++, stream->avail_in--;
        if (!lines->is_in_member && stream->avail_in == 0)
            continue;
        const int status = inflate(stream, Z_NO_FLUSH);
        lines->is_in_member = status != Z_STREAM_END;
        if (status == Z_STREAM_END)
            inflateReset(stream);
        else if (status == Z_BUF_ERROR)
            return FAIL_FILE(error, "the gzip stream is cut off");
        else if (status == Z_MEM_ERROR)
            return FAIL_MEMORY(error);
        else if (status != Z_OK)
            return FAIL_FILE(error, "the gzip stream is broken: %s",
                             stream->msg ? stream->msg : "");
    }
    *count = BLOCK - stream->avail_out;
    return true;
}

/* Names what a file is, if its first bytes show that it is no text. */
static bool refuse_known_kinds(const Lines *lines, size_t count, Error *error) {
#define KIND(offset, magic, what)                                                                  \
    { offset, sizeof(magic) - 1, magic, what }
    static const struct {
        size_t offset, length;
        const char *magic, *what;
    } KINDS[] = {
        KIND(0, "root\0", "a ROOT file; ennring-import-root converts those"),
        KIND(4, "1AY&SY", "packed with bzip2; unpack it, or pack it with gzip"),
        KIND(0, "\3757zXZ", "packed with xz; unpack it, or pack it with gzip"),
        KIND(0, "\x28\xB5\x2F\xFD", "packed with zstd; unpack it, or pack it with gzip"),
        KIND(0, "\x04\x22\x4D\x18", "packed with lz4; unpack it, or pack it with gzip"),
        KIND(0, "\x1F\x8B", "packed with gzip twice; unpack it once"),
        KIND(0, "PK\3\4",
             "a zip archive, as .xlsx and .npz files are too; unpack it, or save the table as CSV"),
        KIND(0, "7z\xBC\xAF", "a 7z archive; unpack it"),
        KIND(257, "ustar", "a tar archive; unpack it"),
        KIND(0, "\211HDF", "an HDF5 file in a pipe or packed with gzip; unpack it to a file"),
        KIND(0, "PAR1\x15", "a Parquet file; save the table as CSV"),
        KIND(0, "\223NUMPY", "a NumPy array; save it as CSV or HDF5")};
    for (size_t i = 0; i < LENGTH_OF(KINDS); i++)
        if (count >= KINDS[i].offset + KINDS[i].length &&
            memcmp(lines->text + KINDS[i].offset, KINDS[i].magic, KINDS[i].length) == 0 &&
            (KINDS[i].offset < 257 || memchr(lines->text, 0, count)))
            return FAIL_FILE(error, "it is %s", KINDS[i].what);
    return true;
}

static bool refill(Lines *lines, Error *error) {
    const bool is_first = lines->offset == 0;
    const size_t kept = (size_t)(lines->end - lines->next);
    memmove(lines->text, lines->next, kept);
    lines->next = lines->text;
    lines->end = lines->text + kept;
    size_t count = 0;
    const bool ok = lines->is_gzip ? inflate_block(lines, &count, error)
                                   : read_block(lines, lines->end, &count, error);
    lines->end += ok ? count : 0;
    *lines->end = '\0';
    lines->is_at_end = count == 0;
    return ok && (!is_first || refuse_known_kinds(lines, count, error));
}

static bool fail_not_text(const Lines *lines, const char *stop, Error *error) {

    if (lines->number == 1 && stop - lines->next <= 3 && (stop[1] != '\0' || stop[2] != '\0'))
        return FAIL_FILE(error, "it holds NUL bytes, as UTF-16 does; save it as UTF-8");
    return FAIL_FILE(error, "it holds a NUL byte, so it is UTF-16, damaged, or not text");
}

/* Sets *stop to the end of the next line. */
static bool find_stop(Lines *lines, char **stop, Error *error) {
    for (;;) {
        if (lines->follows_return && lines->next < lines->end) {
            lines->next += *lines->next == '\n';
            lines->follows_return = false;
        }
        *stop = lines->next + strcspn(lines->next, "\r\n");
        if (*stop - lines->next > LONGEST_LINE)
            return FAIL_FILE(error, "the line is longer than the limit of %d bytes", LONGEST_LINE);
        if (*stop < lines->end)
            return **stop != '\0' || fail_not_text(lines, *stop, error);
        if (lines->is_at_end)
            return true;
        if (!refill(lines, error))
            return false;
    }
}

bool lines_next(Lines *lines, char **line, Error *error) {
    static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
    char *stop;
    lines->number++;
    if (!find_stop(lines, &stop, error))
        return lines_blame(lines, error);
    *line = lines->next < lines->end ? lines->next : NULL;
    lines->number -= !*line;
    lines->follows_return = *stop == '\r';
    lines->next = stop + (stop < lines->end);
    *stop = '\0';
    /* Files that were joined have a mark in the middle too. */
    if (*line && **line == BYTE_ORDER_MARK[0] && strncmp(*line, BYTE_ORDER_MARK, 3) == 0)
        *line += 3;
    return true;
}

int64_t lines_number(const Lines *lines) {
    return lines->number;
}

bool lines_blame(const Lines *lines, Error *error) {
    return FAIL_IN(error, "%s: line %" PRId64, lines->path, lines->number);
}

bool lines_are_awaited(const Lines *lines) {
    return lines->pipe && pipe_is_dry(lines->pipe);
}

double lines_progress(const Lines *lines) {
    return lines->size > 0 ? (double)lines->offset / (double)lines->size : !lines->pipe;
}

void lines_close(Lines *lines) {
    if (!lines)
        return;
    if (lines->is_gzip)
        inflateEnd(&lines->stream);
    if (lines->file >= 0)
        close(lines->file);
    free(lines);
}
