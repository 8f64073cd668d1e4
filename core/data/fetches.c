#include "core/data/fetches.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static bool copy(const char *path, int file, Fetch fetch, Error *error) {
    for (size_t done = 0; done < fetch.bytes;) {
        const ssize_t count =
            pread(file, (char *)fetch.to + done, fetch.bytes - done, fetch.offset + (off_t)done);
        if (count == 0)
            return FAIL_FILE(error, "%s: it is broken, or was cut short while it was being read",
                             path);
        if (count < 0 && errno != EINTR)
            return FAIL_FILE(error, "%s: cannot read: %s", path, strerror(errno));
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool fetches_run(Fetches *fetches, Error *error) {
    const size_t count = fetches->list.count;
    if (count == 0)
        return true;
    fetches->list.count = 0;
    const int file = open(fetches->path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return FAIL_FILE(error, "%s: it was removed or closed off while it was being read: %s",
                         fetches->path, strerror(errno));
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = copy(fetches->path, file, fetches->list.items[i], error);
    close(file);
    return ok;
}
