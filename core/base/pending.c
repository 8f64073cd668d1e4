#include "core/base/pending.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static Pending *registry;

/* Where the last part of a path starts. */
static int name_start(const char *path) {
    return (int)(file_name(path) - path);
}

static bool fail_exists(const char *path, Error *error) {
    return FAIL_FILE(error, "%s: it exists already; give --force to replace it", path);
}

/* A link is followed, so that its target is what gets replaced. A folder is never replaced. */
static bool settle_path(Pending *pending, const char *path, bool is_folder, Error *error) {
    struct stat status;
    size_t length = strlen(path);
    if (length >= PATH_MAX - 64)
        return FAIL_FILE(error, "the output's path is too long");
    while (length > 1 && path[length - 1] == '/')
        length--;
    snprintf(pending->path, PATH_MAX, "%.*s", (int)length, path);
    if (stat(pending->path, &status) != 0)
        return errno == ENOENT || FAIL_FILE(error, "%s: cannot write: %s", path, strerror(errno));
    if (is_folder || !S_ISREG(status.st_mode))
        return FAIL_FILE(error, "%s: it exists already, and only a plain file is ever replaced",
                         path);
    if (!pending->may_replace)
        return fail_exists(path, error);
    return realpath(path, pending->path) || FAIL_FILE(error, "%s: %s", path, strerror(errno));
}

/* The clock tells apart jobs with one process id on different machines. */
static bool make_temporary(Pending *pending, bool is_folder) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const int start = name_start(pending->path);
    snprintf(pending->temporary, PATH_MAX, "%.*s.%.200s.%ld-%ld.part", start, pending->path,
             pending->path + start, (long)getpid(), now.tv_nsec);
    if (is_folder)
        return mkdir(pending->temporary, 0777) == 0;
    const int file = open(pending->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return file >= 0 && close(file) == 0;
}

bool pending_open(Pending *pending, const char *path, bool may_replace, Error *error) {
    const bool is_folder = *path && path[strlen(path) - 1] == '/';
    pending->may_replace = may_replace;
    pending->temporary[0] = '\0';
    if (!settle_path(pending, path, is_folder, error))
        return false;
    pthread_mutex_lock(&registry_lock);
    const bool ok = make_temporary(pending, is_folder) ||
                    FAIL_FILE(error, "%s: cannot write: %s", path, strerror(errno));
    if (ok) {
        pending->next = registry;
        registry = pending;
    } else {
        pending->temporary[0] = '\0';
    }
    pthread_mutex_unlock(&registry_lock);
    return ok;
}

static int sync_path(const char *path) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return -1;
    const int result = fsync(file);
    close(file);
    return result;
}

static int sync_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return sync_path(path);
}

/* Another job may have made the file since pending_open. NFS and Lustre cannot refuse that within
 * the rename itself. */
static int put_in_place(const Pending *pending) {
    if (!pending->may_replace) {
        const int result =
            renameat2(AT_FDCWD, pending->temporary, AT_FDCWD, pending->path, RENAME_NOREPLACE);
        if (result == 0 || (errno != EINVAL && errno != ENOSYS))
            return result;
        if (access(pending->path, F_OK) == 0) {
            errno = EEXIST;
            return -1;
        }
    }
    return rename(pending->temporary, pending->path);
}

static void unregister(Pending *pending) {
    Pending **link = &registry;
    while (*link != pending)
        link = &(*link)->next;
    *link = pending->next;
    pending->temporary[0] = '\0';
}

bool pending_commit(Pending *pending, Error *error) {
    if (nftw(pending->temporary, sync_entry, 2, FTW_DEPTH | FTW_PHYS) != 0)
        return FAIL_FILE(error, "%s: cannot write: %s", pending->path, strerror(errno));
    pthread_mutex_lock(&registry_lock);
    const int cause = put_in_place(pending) == 0 ? 0 : errno;
    if (cause == 0)
        unregister(pending);
    pthread_mutex_unlock(&registry_lock);
    if (cause == EEXIST)
        return fail_exists(pending->path, error);
    if (cause != 0)
        return FAIL_FILE(error, "%s: cannot write: %s", pending->path, strerror(cause));
    /* Not every file system can sync a folder, and the file is whole either way. */
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", name_start(pending->path), pending->path);
    sync_path(folder);
    return true;
}

void pending_discard(Pending *pending) {
    pthread_mutex_lock(&registry_lock);
    if (pending->temporary[0]) {
        remove_tree(pending->temporary);
        unregister(pending);
    }
    pthread_mutex_unlock(&registry_lock);
}

void pending_abandon_all(void) {
    pthread_mutex_lock(&registry_lock);
    for (const Pending *pending = registry; pending; pending = pending->next) {
        /* Under another name, a folder can get no more files from the thread that fills it. */
        char moved[PATH_MAX + 1];
        snprintf(moved, sizeof moved, "%s~", pending->temporary);
        remove_tree(rename(pending->temporary, moved) == 0 ? moved : pending->temporary);
    }
}
