#include "io/text/pipe.h"

#include "core/base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum { BLOCK = 1 << 16, MOST_KEPT = 1 << 24, PATIENT_MS = 2 };

struct Pipe {
    int file;
    bool is_keeping;
    enum { NOT_ASKED, DRY, READY } state; /* since the last read */
    ARRAY(char) kept;
};

Pipe *pipe_open(const char *path, Error *error) {
    const int file = strcmp(path, STANDARD_STREAM) == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                        : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        FAIL_FILE(error, "%s: cannot read: %s", path, strerror(errno));
        return NULL;
    }
    Pipe *pipe = memory_new(1, sizeof *pipe, error);
    if (pipe)
        *pipe = (Pipe){.file = file, .is_keeping = true};
    else
        close(file);
    return pipe;
}

static bool read_next(Pipe *pipe, void *block, size_t size, size_t *count, Error *error) {
    ssize_t result;
    while ((result = read(pipe->file, block, size)) < 0 && (errno == EINTR || errno == EAGAIN))
        poll(&(struct pollfd){pipe->file, POLLIN, 0}, 1, -1);
    pipe->state = NOT_ASKED;
    *count = (size_t)GREATER(result, 0);
    return result >= 0 || FAIL_FILE(error, "cannot read: %s", strerror(errno));
}

static bool keep_more(Pipe *pipe, Error *error) {
    size_t count;
    if (pipe->kept.count > MOST_KEPT)
        return FAIL_FILE(error, "the first %d MiB hold no event", MOST_KEPT >> 20);
    if (!ARRAY_RESERVE(pipe->kept, pipe->kept.count + BLOCK, error) ||
        !read_next(pipe, pipe->kept.items + pipe->kept.count, BLOCK, &count, error))
        return false;
    pipe->kept.count += count;
    return true;
}

bool pipe_read(Pipe *pipe, off_t offset, void *block, size_t size, size_t *count, Error *error) {
    if ((size_t)offset >= pipe->kept.count && !pipe->is_keeping)
        return read_next(pipe, block, size, count, error);
    if ((size_t)offset == pipe->kept.count && !keep_more(pipe, error))
        return false;
    *count = LESSER(size, pipe->kept.count - (size_t)offset);
    memcpy(block, pipe->kept.items + offset, *count);
    return true;
}

void pipe_stop_keeping(Pipe *pipe) {
    pipe->is_keeping = false;
}

/* A fast writer needs a moment to refill a pipe that was just emptied. */
bool pipe_is_dry(Pipe *pipe) {
    struct pollfd asked = {pipe->file, POLLIN, 0};
    if (pipe->state != READY)
        pipe->state = poll(&asked, 1, pipe->state == DRY ? 0 : PATIENT_MS) == 0 ? DRY : READY;
    return pipe->state == DRY;
}

void pipe_close(Pipe *pipe) {
    if (!pipe)
        return;
    close(pipe->file);
    free(pipe->kept.items);
    free(pipe);
}
