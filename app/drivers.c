#include "app/drivers.h"

#include "app/console.h"
#include "io/pending.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char THREAD_LIMIT[] = "POCL_MAX_PTHREAD_COUNT";

static char **command_line;
static char private_cache[PATH_MAX];
static pid_t cache_owner;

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
    if (getenv("POCL_CACHE_DIR") || has_usable_cache())
        return true;
    char folder[PATH_MAX];
    struct stat status;
    snprintf(folder, sizeof folder, "%s/ennring-kernels-%ld", scratch_folder(), (long)getuid());
    if (can_fill(folder) && lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) &&
        status.st_uid == getuid() && (status.st_mode & 077) == 0)
        return setenv("POCL_CACHE_DIR", folder, 1) == 0;
    snprintf(private_cache, sizeof private_cache, "%s/ennring-kernels-XXXXXX", scratch_folder());
    if (!mkdtemp(private_cache))
        return true;
    cache_owner = getpid();
    return setenv("POCL_CACHE_DIR", private_cache, 1) == 0;
}

bool drivers_limit_threads(uint32_t cores) {
    char text[16];
    snprintf(text, sizeof text, "%u", cores);
    const char *before = getenv(THREAD_LIMIT);
    return (!before || strcmp(before, text) != 0) && setenv(THREAD_LIMIT, text, 1) == 0;
}

/* PoCL would start a thread for each CPU of the machine, whatever the job is allowed. */
bool drivers_prepare(char **argv, Error *error) {
    command_line = argv;
    return ((getenv(THREAD_LIMIT) || drivers_limit_threads(allowed_cores())) && provide_cache()) ||
           FAIL_MEMORY(error);
}

void drivers_warn_of_limit(uint32_t cores) {
    WARN("the driver has no sub-devices; %s=%u limits its threads instead", THREAD_LIMIT, cores);
}

void drivers_restart(uint32_t cores) {
    if (!drivers_limit_threads(cores))
        return;
    drivers_warn_of_limit(cores);
    execv("/proc/self/exe", command_line);
}

void drivers_clean_up(void) {
    if (cache_owner == getpid())
        remove_tree(private_cache);
}
