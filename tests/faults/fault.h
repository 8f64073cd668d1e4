/* ennring-faulty is the program, linked with calls that fail when its environment says so.
 *
 * FAULT=kind:N fails the N-th call of a kind, and names it on stderr; FAULT=kind:N+ fails all the
 * later ones too. The kinds are allocation, opencl, write, lock and early-thread. */
#ifndef ENNRING_TESTS_FAULT_H
#define ENNRING_TESTS_FAULT_H

#include <stdbool.h>

/* Counts a call, and says whether it is to fail. */
bool fault_strikes(const char *kind, const char *call);

/* For a function in the linker's --wrap list: it returns `failure` when a fault strikes. */
#define WRAP(kind, type, name, parameters, arguments, failure)                                     \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        return fault_strikes(kind, #name) ? (failure) : __real_##name arguments;                   \
    }

#endif
