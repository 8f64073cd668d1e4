#include "io/hdf5/file.h"

#include "core/base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

/* The next thread to get the lock waits for it in the doorway. Without that, one that stores chunk
 * after chunk would keep the reader out until it had nothing left to store. */
static pthread_mutex_t doorway = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

static void hold_both(void) {
    pthread_mutex_lock(&doorway);
    pthread_mutex_lock(&library_lock);
}

static void release_both(void) {
    pthread_mutex_unlock(&library_lock);
    pthread_mutex_unlock(&doorway);
}

/* How the host has HDF5 print errors, while the lock is held. */
static struct {
    bool is_known;
    H5E_auto2_t print;
    void *context;
} hosts;

void hdf5_lock(void) {
    static bool is_started;
    hold_both();
    pthread_mutex_unlock(&doorway);
    if (!is_started)
        pthread_atfork(hold_both, release_both, release_both);
    is_started = true;
    hosts.is_known = H5Eget_auto2(H5E_DEFAULT, &hosts.print, &hosts.context) >= 0;
    if (hosts.is_known)
        H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

void hdf5_unlock(void) {
    if (hosts.is_known)
        H5Eset_auto2(H5E_DEFAULT, hosts.print, hosts.context);
    pthread_mutex_unlock(&library_lock);
}

enum { CAUSE_SIZE = 256 };

/* The innermost error comes first. Where it quotes the system's message, that says it all. */
static herr_t keep_innermost(unsigned depth, const H5E_error2_t *entry, void *cause) {
    static const char QUOTE[] = "error message = '";
    if (depth > 0 || !entry->desc)
        return 0;
    const char *quote = strstr(entry->desc, QUOTE);
    const char *text = quote ? quote + strlen(QUOTE) : entry->desc;
    snprintf(cause, CAUSE_SIZE, "%.*s", (int)strcspn(text, quote ? "'" : "\n"), text);
    return 0;
}

bool hdf5_ok(int64_t result, const char *what, Error *error) {
    if (result >= 0)
        return true;
    char cause[CAUSE_SIZE] = "HDF5 gives no cause";
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, cause);
    if (strstr(cause, "already open for write"))
        return FAIL_FILE(error,
                         "%s: its writer still holds it, or died before closing it; wait for that "
                         "program, or mend the file with h5clear -s",
                         what);
    if (strstr(cause, "version number"))
        return FAIL_FILE(error,
                         "%s: %s: it may need a newer HDF5 than this build's %d.%d; in h5py, write "
                         "it with libver='v110' or none",
                         what, cause, H5_VERS_MAJOR, H5_VERS_MINOR);
    return FAIL_FILE(error, "%s: %s", what, cause);
}

void hdf5_release(hid_t id) {
    if (id > 0)
        H5Idec_ref(id);
}

typedef struct {
    bool is_hdf5s_own, locks, may_fail;
} Locking;

/* The format of HDF5 1.8 is the oldest that allows attributes over 64 KiB. */
static bool open_or_create(const char *path, bool is_new, Locking locking, hid_t *file,
                           Error *error) {
    const char *what = is_new ? "cannot write" : "cannot be read as HDF5";
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    bool ok =
        hdf5_ok(access, what, error) &&
        (locking.is_hdf5s_own ||
         hdf5_ok(H5Pset_file_locking(access, locking.locks, locking.may_fail), what, error)) &&
        (!is_new ||
         hdf5_ok(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18), what, error));
    if (ok) {
        *file = is_new ? H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access)
                       : H5Fopen(path, H5F_ACC_RDONLY, access);
        ok = hdf5_ok(*file, what, error);
    }
    hdf5_release(access);
    return ok;
}

/* A writer holds an exclusive lock. Where there are no locks, nothing is known. */
static bool is_locked(const char *path) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const bool is = file >= 0 && flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (file >= 0)
        close(file);
    return is;
}

/* Locking fails on some Lustre and NFS mounts. And HDF5 refuses a file that its process has open
 * with other settings of it, so the usual ones come first. */
bool hdf5_open_file(const char *path, hid_t *file, Error *error) {
    static const Locking WAYS[] = {{.is_hdf5s_own = true},
                                   {.locks = true},
                                   {.locks = true, .may_fail = true},
                                   {.locks = false},
                                   {.may_fail = true}};
    if (is_locked(path))
        return FAIL_FILE(error, "a writer has locked it, here or in another program, and may "
                                "still be writing it; close it there first");
    for (size_t i = 0; i < LENGTH_OF(WAYS); i++)
        if (open_or_create(path, false, WAYS[i], file, error))
            return true;
    return false;
}

/* An output needs no lock, since it is not seen until it is whole. */
bool hdf5_create_file(const char *path, hid_t *file, Error *error) {
    return open_or_create(path, true, (Locking){.may_fail = true}, file, error);
}

void hdf5_divert(hid_t file) {
    int *descriptor = NULL;
    const int memory = memfd_create("discarded", MFD_CLOEXEC);
    if (memory < 0)
        return;
    if (H5Fget_vfd_handle(file, H5P_DEFAULT, (void **)&descriptor) >= 0)
        dup3(memory, *descriptor, O_CLOEXEC);
    close(memory);
}

hid_t hdf5_type(Type type) {
    const hid_t types[] = {[TYPE_uint8_t] = H5T_NATIVE_UINT8,   [TYPE_int32_t] = H5T_NATIVE_INT32,
                           [TYPE_uint32_t] = H5T_NATIVE_UINT32, [TYPE_int64_t] = H5T_NATIVE_INT64,
                           [TYPE_float] = H5T_NATIVE_FLOAT,     [TYPE_double] = H5T_NATIVE_DOUBLE};
    return types[type];
}
