/* A full disk, and a file system without locks. These stand in for the C library's functions, so
 * that they catch HDF5's and zlib's calls too. Only an unfinished output's writes fail. */
#include "tests/faults/fault.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool fails(int file, const char *call) {
    char link[32];
    char path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    if (readlink(link, path, sizeof path - 1) < 0 || !strstr(path, ".part") ||
        !fault_strikes("write", call))
        return false;
    errno = ENOSPC;
    return true;
}

#pragma GCC visibility push(default)

ssize_t write(int fd, const void *buf, size_t n) {
    return fails(fd, "write") ? -1 : syscall(SYS_write, fd, buf, n);
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset) {
    return fails(fd, "pwrite") ? -1 : syscall(SYS_pwrite64, fd, buf, n, offset);
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset) {
    return pwrite(fd, buf, n, offset);
}

int fsync(int fd) {
    return fails(fd, "fsync") ? -1 : (int)syscall(SYS_fsync, fd);
}

int flock(int fd, int operation) {
    return fault_strikes("lock", "flock") ? (errno = ENOLCK, -1)
                                          : (int)syscall(SYS_flock, fd, operation);
}

#pragma GCC visibility pop

WRAP("write", int, rename, (const char *from, const char *to), (from, to), (errno = ENOSPC, -1))
