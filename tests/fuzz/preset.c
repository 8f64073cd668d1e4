/* Presets, and the same text as one --set. What is accepted must print and read back the same. */
#include "core/method/preset.h"

#include "tests/fuzz/fuzz.h"

static char *printed(const Params *params) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    REQUIRE(stream);
    params_print(params, stream);
    REQUIRE(fclose(stream) == 0);
    return text;
}

#define REQUIRE_FINITE(name) REQUIRE(isfinite(method.name));

static void check_accepted(const Params *params) {
    const Method method = params_method(params, UNIT_MM);
    METHOD_CONSTANTS(REQUIRE_FINITE)
    Params again;
    Error error;
    char *text = printed(params);
    /* A change of unit may carry a length past the range that a file can give. */
    if (preset_from_text(&again, text, strlen(text), &error)) {
        char *second = printed(&again);
        REQUIRE(strcmp(text, second) == 0);
        free(second);
    }
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Params params;
    Error error = {0};
    if (preset_from_text(&params, (const char *)data, size, &error))
        check_accepted(&params);
    else
        REQUIRE(error.code == ENNRING_ERROR_CONFIG && *error.message);

    char *setting = strndup((const char *)data, size);
    REQUIRE(setting);
    if (preset_load(&params, NULL, (const char *const *)&setting, 1, &error))
        check_accepted(&params);
    free(setting);
    return 0;
}
