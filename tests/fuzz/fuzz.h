/* What the fuzz targets share. A target aborts when the product breaks one of its promises. */
#ifndef ENNRING_TESTS_FUZZ_H
#define ENNRING_TESTS_FUZZ_H

#include "io/input.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a file in a folder of this process's own; it lasts until the next call. */
char *scratch_path(const char *name);

/* Writes such a file and returns its path. */
char *scratch_file(const char *name, const uint8_t *data, size_t size);

/* Reads an input twice, in large batches and event by event. Both times must give the same
 * well-formed events, or both must fail with a message. */
void read_both_ways(char *path, const Reading *reading);

#endif
