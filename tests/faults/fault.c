#include "tests/faults/fault.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool fault_strikes(const char *kind, const char *call) {
    static atomic_long count;
    const char *fault = getenv("FAULT");
    if (!fault || strncmp(fault, kind, strlen(kind)) != 0)
        return false;
    char *end;
    const long first = strtol(fault + strlen(kind) + 1, &end, 10);
    const long number = ++count;
    if (number == first)
        fprintf(stderr, "fault in %s\n", call);
    return number == first || (number > first && *end == '+');
}
