/* Text that can be read only once. Its beginning is kept, since that is read several times to tell
 * the format and the header. */
#ifndef ENNRING_IO_TEXT_PIPE_H
#define ENNRING_IO_TEXT_PIPE_H

#include "core/base/error.h"

#include <sys/types.h>

/* The name for standard input, and for standard output. */
#define STANDARD_STREAM "-"

typedef struct Pipe Pipe;

MUST_USE Pipe *pipe_open(const char *path, Error *error);

/* As pread, but the offset is never past what was read before. *count is 0 at the end. */
MUST_USE bool pipe_read(Pipe *pipe, off_t offset, void *block, size_t size, size_t *count,
                        Error *error);

/* Nobody will start from the beginning again. */
void pipe_stop_keeping(Pipe *pipe);

/* Whether its writer has nothing more for now. */
bool pipe_is_dry(Pipe *pipe);

/* NULL is allowed. */
void pipe_close(Pipe *pipe);

#endif
