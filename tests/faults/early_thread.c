/* A thread that is there before main and blocks no signal, like those of OpenBLAS. */
#include "tests/faults/fault.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static void *idle(void *unused) {
    while (pause() != 0)
        continue;
    return unused;
}

__attribute__((constructor)) static void start_early_thread(void) {
    pthread_t thread;
    if (fault_strikes("early-thread", "a constructor") &&
        pthread_create(&thread, NULL, idle, NULL) != 0)
        abort();
}
