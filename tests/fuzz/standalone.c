/* CbmRoot's standalone text, plain or gzip. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Reading reading = {.format = FORMAT_STANDALONE, .wanted = EVENT_PARTS};
    read_both_ways(scratch_file("events.txt", data, size), &reading);
    return 0;
}
