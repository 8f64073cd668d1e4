/* A legacy folder with truth. The input is its files, with a '|' between them. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const NAMES[] = {LEGACY_HITS "9",  LEGACY_POINTS "9",  LEGACY_TRACKS "9",
                                        LEGACY_HITS "10", LEGACY_POINTS "10", LEGACY_TRACKS "10"};
    for (size_t i = 0; i < LENGTH_OF(NAMES); i++) {
        const uint8_t *bar = memchr(data, '|', size);
        const size_t length = bar ? (size_t)(bar - data) : size;
        if (size > 0)
            scratch_file(NAMES[i], data, length);
        else
            remove(scratch_path(NAMES[i]));
        data += length + (bar != NULL);
        size -= length + (bar != NULL);
    }
    const Reading reading = {.wanted = EVENT_PARTS};
    read_both_ways(scratch_path(""), &reading);
    return 0;
}
