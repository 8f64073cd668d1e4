#include "core/backends/opencl/guard.h"

#include <pthread.h>
#include <signal.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct sigaction before[NSIG];

void guard_enter(void) {
    pthread_mutex_lock(&lock);
    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &before[number]);
}

void guard_leave(void) {
    for (int number = 1; number < NSIG; number++) {
        struct sigaction now;
        if (sigaction(number, NULL, &now) == 0 && now.sa_handler != before[number].sa_handler)
            sigaction(number, &before[number], NULL);
    }
    pthread_mutex_unlock(&lock);
}
