#include "app/signals.h"

#include "app/console.h"

#include <pthread.h>
#include <signal.h>

static sigset_t watched;
static pthread_t watcher;

/* A thread may do what a handler may not, and the handlers that PoCL's compiler installs never get
 * a signal that is blocked. The process then dies of the signal, as its parent expects. */
static void *wait_for_signal(void *unused) {
    int number = SIGTERM;
    sigwait(&watched, &number);
    ennring_abandon();
    say("stopped by a signal (%s); unfinished output was removed", strsignal(number));
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &watched, NULL);
    raise(number);
    return unused;
}

/* Threads that a library starts before main, as OpenBLAS does, block nothing. */
static void pass_on(int number) {
    pthread_kill(watcher, number);
}

bool signals_watch(Error *error) {
    static const int STOPS[] = {SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};
    sigemptyset(&watched);
    for (size_t i = 0; i < LENGTH_OF(STOPS); i++) {
        struct sigaction inherited; /* nohup's choice stands */
        if (sigaction(STOPS[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaddset(&watched, STOPS[i]);
    }
    /* A write past `ulimit -f` then fails as any other does. */
    sigset_t blocked = watched;
    sigaddset(&blocked, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    const int cause = pthread_create(&watcher, NULL, wait_for_signal, NULL);
    if (cause != 0)
        return FAIL(error, ENNRING_ERROR_MEMORY, "cannot start a thread: %s", strerror(cause));
    pthread_detach(watcher);
    const struct sigaction passing = {.sa_handler = pass_on, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < LENGTH_OF(STOPS); i++)
        if (sigismember(&watched, STOPS[i]))
            sigaction(STOPS[i], &passing, NULL);
    return true;
}
