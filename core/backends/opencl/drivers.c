#include "core/backends/opencl/drivers.h"

#include "core/base/folders.h"
#include "core/base/memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define CACHE "POCL_CACHE_DIR"
#define DEVICES "POCL_DEVICES"
#define VENDORS "OCL_ICD_VENDORS"
#define SYSTEM_VENDORS "/etc/OpenCL/vendors"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct sigaction handlers_before[NSIG];
static _Atomic pid_t starter; /* the process that started the drivers */

static char thread_setting[64], cache_setting[PATH_MAX], vendors_setting[PATH_MAX];
static char devices_setting[] = DEVICES "=pthread basic";
static bool is_cache_private, has_inline_device;

static bool can_fill(const char *folder) {
    return (mkdir(folder, 0700) == 0 || errno == EEXIST) && access(folder, W_OK | X_OK) == 0;
}

static bool has_usable_cache(void) {
    const char *given = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    char folder[PATH_MAX];
    if (given && *given)
        return can_fill(given);
    snprintf(folder, sizeof folder, "%s/.cache", home ? home : "");
    return home && *home && can_fill(folder);
}

/* PoCL reports no device if it cannot write its cache. A folder of the user's own under TMPDIR
 * keeps the kernels from job to job; if someone else has taken its name, the job gets its own. */
static bool provide_cache(void) {
    if (getenv(CACHE) || has_usable_cache())
        return false;
    char *folder = cache_setting + sizeof CACHE;
    struct stat status;
    snprintf(cache_setting, PATH_MAX, CACHE "=%s/ennring-kernels-%ld", scratch_folder(),
             (long)getuid());
    if (can_fill(folder) && lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) &&
        status.st_uid == getuid() && (status.st_mode & 077) == 0)
        return true;
    snprintf(cache_setting, PATH_MAX, CACHE "=%s/ennring-kernels-XXXXXX", scratch_folder());
    is_cache_private = mkdtemp(folder);
    return is_cache_private;
}

static bool registers_driver(const char *folder) {
    char pattern[PATH_MAX + 8];
    glob_t found;
    snprintf(pattern, sizeof pattern, "%s/*.icd", folder);
    const bool does = glob(pattern, 0, NULL, &found) == 0;
    globfree(&found);
    return does;
}

static bool try_prefix(const char *prefix, size_t length) {
    snprintf(vendors_setting, PATH_MAX, VENDORS "=%.*s" SYSTEM_VENDORS, (int)length, prefix);
    if (!registers_driver(vendors_setting + sizeof VENDORS))
        *vendors_setting = '\0';
    return *vendors_setting;
}

/* Only conda's own loader looks in its environments. If the system has no driver, ours is shown the
 * environment that is active, or that this library lies in. */
static void provide_vendors(void) {
    const char *active = getenv("CONDA_PREFIX");
    Dl_info self;
    if (getenv(VENDORS) || registers_driver(SYSTEM_VENDORS) ||
        (active && try_prefix(active, strlen(active))) || !dladdr(&lock, &self))
        return;
    for (size_t length = strlen(self.dli_fname); length > 0; length--)
        if (self.dli_fname[length] == '/' && try_prefix(self.dli_fname, length))
            return;
}

__attribute__((destructor)) void drivers_clean_up(void) {
    if (is_cache_private && starter == getpid())
        remove_tree(cache_setting + sizeof CACHE);
}

/* PoCL takes its settings only from the environment. setenv could free the list under another
 * thread's getenv, so the list is replaced whole, and both are kept. Our settings come first, where
 * they hide others of their name, and go again once PoCL has started. */
static char **with_settings, **without_settings;

static bool replace_environment(char ***list, bool sets_threads, bool sets_cache, Error *error) {
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **next = *list = memory_new(count + 5, sizeof *next, error);
    if (!next)
        return false;
    if (sets_threads)
        *next++ = thread_setting;
    if (sets_cache)
        *next++ = cache_setting;
    if (has_inline_device && list == &with_settings)
        *next++ = devices_setting;
    if (*vendors_setting && list == &with_settings)
        *next++ = vendors_setting;
    for (size_t i = 0; i < count; i++)
        if (environ[i] != thread_setting && environ[i] != cache_setting &&
            environ[i] != devices_setting && environ[i] != vendors_setting)
            *next++ = environ[i];
    atomic_thread_fence(memory_order_release);
    environ = *list;
    return true;
}

bool drivers_check(Error *error) {
    return starter == 0 || starter == getpid() ||
           FAIL(error, ENNRING_ERROR_DEVICE,
                "OpenCL was started before this process was forked, and cannot work in it; make "
                "finders only after the fork, or start the process anew");
}

/* PoCL would start a thread for each CPU of the machine, whatever the job is allowed. */
static bool prepare_start(uint32_t threads, bool wants_inline, Error *error) {
    has_inline_device = wants_inline && !getenv(DEVICES);
    provide_vendors();
    const char *given = getenv(THREAD_LIMIT);
    snprintf(thread_setting, sizeof thread_setting, THREAD_LIMIT "=%u", threads);
    if (!replace_environment(&with_settings, !given || strtoul(given, NULL, 10) > threads,
                             provide_cache(), error))
        return false;
    starter = getpid();
    return true;
}

bool drivers_have_inline_device(void) {
    return has_inline_device;
}

bool drivers_enter(uint32_t threads, bool wants_inline, Error *error) {
    if (!drivers_check(error))
        return false;
    pthread_mutex_lock(&lock);
    if (starter == 0 && !prepare_start(threads, wants_inline, error)) {
        pthread_mutex_unlock(&lock);
        return false;
    }
    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &handlers_before[number]);
    return true;
}

/* Another thread of the host may have installed a handler of its own meanwhile. */
static bool is_drivers_handler(void (*handler)(int)) {
    static const char *const LIBRARIES[] = {"pocl", "LLVM", "clang", "intelocl"};
    Dl_info owner;
    bool is = false;
    if (dladdr((void *)handler, &owner) && owner.dli_fname)
        for (size_t i = 0; i < LENGTH_OF(LIBRARIES); i++)
            is |= strstr(file_name(owner.dli_fname), LIBRARIES[i]) != NULL;
    return is;
}

void drivers_leave(void) {
    Error ignored; /* the settings then stay until the next time */
    if (!without_settings)
        replace_environment(&without_settings, false, false, &ignored);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction now;
        if (sigaction(number, NULL, &now) == 0 &&
            now.sa_handler != handlers_before[number].sa_handler &&
            is_drivers_handler(now.sa_handler))
            sigaction(number, &handlers_before[number], NULL);
    }
    pthread_mutex_unlock(&lock);
}

/* Beyond the first, a driver is safe. It is likely to be with the second, and the third for each of
 * its threads. */
#define AMPLE_ROOM ((size_t)4 << 30)
#define DRIVER_ROOM ((size_t)3 << 29)
#define THREAD_ROOM ((size_t)1 << 27)

/* In MB, or 0 if the limit leaves that much room. */
static unsigned long tight_memory_limit(size_t ample) {
    struct rlimit space = {RLIM_INFINITY, 0};
    struct rlimit data = space;
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    const rlim_t limit = LESSER(space.rlim_cur, data.rlim_cur);
    if (limit == RLIM_INFINITY)
        return 0;
    void *room = mmap(NULL, ample, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == MAP_FAILED)
        return (unsigned long)(limit / 1000000);
    munmap(room, ample);
    return 0;
}

/* The loader keeps quiet about a driver that it cannot load. */
static bool is_driver_registered(void) {
    const char *folder = getenv(VENDORS);
    return *vendors_setting || registers_driver(folder ? folder : SYSTEM_VENDORS);
}

bool drivers_have_room(uint32_t threads, Error *error) {
    const size_t room = LESSER(DRIVER_ROOM + threads * THREAD_ROOM, AMPLE_ROOM);
    const unsigned long limit = starter == 0 ? tight_memory_limit(room) : 0;
    return limit == 0 ||
           FAIL(error, ENNRING_ERROR_MEMORY,
                "the OpenCL driver might abort this process within its memory limit of %lu MB; "
                "raise the limit until %zu MB are free",
                limit, room / 1000000);
}

bool drivers_rehearse(bool (*start)(void *context), void *context, Error *error) {
    enum { MOST_SECONDS = 120 };
    const unsigned long limit = starter == 0 ? tight_memory_limit(AMPLE_ROOM) : 0;
    const pid_t child = limit > 0 ? fork() : -1;
    if (child == 0) {
        const struct rlimit no_core = {0, 0};
        setrlimit(RLIMIT_CORE, &no_core);
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
        ennring_listen(NULL);
        signal(SIGALRM, SIG_DFL);
        alarm(MOST_SECONDS);
        const bool has_devices = start(context);
        drivers_clean_up();
        _exit(!has_devices && is_driver_registered());
    }
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0 ||
           FAIL(error, ENNRING_ERROR_MEMORY,
                "the OpenCL driver cannot start and build the kernels within this job's memory "
                "limit of %lu MB; raise the limit, or run once without it to fill the kernel cache",
                limit);
}

void drivers_explain_absence(char *text, size_t size) {
    const unsigned long limit = tight_memory_limit(AMPLE_ROOM);
    if (!is_driver_registered())
        snprintf(text, size,
                 "install a driver such as PoCL (pocl-opencl-icd in Debian, pocl in conda-forge)");
    else if (limit > 0)
        snprintf(text, size,
                 "a driver is installed, but may not fit this job's memory limit of %lu MB", limit);
    else
        snprintf(text, size, "a driver is installed, but it offers no device or cannot be loaded");
}
