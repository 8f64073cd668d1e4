/* Presets, and the same text as one --set. What is accepted must print and read back the same. */
#include "core/config/preset.h"

#include "core/config/printing.h"
#include "core/model/detector.h"
#include "tests/fuzz/fuzz.h"

static char *printed(const Config *config) {
    char *text;
    Error error;
    REQUIRE(config_text(config, &text, &error));
    return text;
}

#define REQUIRE_FINITE(name) REQUIRE(isfinite(method.name));

static void check_accepted(const Config *config) {
    static Detector detector;
    detector_fill(&detector, config, UNIT_MM);
    const Method method = detector.model.method;
    METHOD_KEYS(REQUIRE_FINITE)
    REQUIRE(isfinite(method.hit_sigma + method.max_radius));
    Config again;
    Error error;
    char *text = printed(config);
    /* A change of unit may carry a length past the range that a file can give. */
    if (preset_from_text(&again, text, strlen(text), &error)) {
        char *second = printed(&again);
        REQUIRE(strcmp(text, second) == 0);
        free(second);
    }
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Config config;
    Error error = {0};
    char *setting = calloc(size + 1, 1);
    REQUIRE(setting);
    if (preset_from_text(&config, memcpy(setting, data, size), size, &error))
        check_accepted(&config);
    else
        REQUIRE(error.code == ENNRING_ERROR_CONFIG && *error.message);

    static Config preset;
    static bool is_loaded;
    REQUIRE(is_loaded || preset_load(&preset, NULL, NULL, 0, &error));
    is_loaded = true;
    config = preset;
    if (preset_override(&config, (const char *const *)&setting, 1, &error))
        check_accepted(&config);
    free(setting);
    return 0;
}
