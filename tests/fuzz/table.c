/* Tables, and how the forms are told apart. The first line is also tried as --columns. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Reading reading = {.wanted = EVENT_PARTS};
    char *path = scratch_file("events.csv", data, size);
    read_both_ways(path, &reading);
    read_both_ways(path, &(Reading){FORMAT_TABLE, {.is_of_tracks = true}, .wanted = EVENT_PARTS});

    Error error;
    char *columns = strndup((const char *)data, size);
    REQUIRE(columns);
    columns[strcspn(columns, "\n")] = '\0';
    if (layout_parse(&reading.layout, columns, &error))
        read_both_ways(path, &reading);
    free(columns);
    return 0;
}
