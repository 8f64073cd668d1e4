#include "core/base/call.h"
#include "core/base/memory.h"
#include "core/config/preset.h"
#include "core/config/printing.h"

#include <stdlib.h>

static bool hand_over(const Config *loaded, Config **place, Error *error) {
    *place = memory_new(1, sizeof *loaded, error);
    if (*place)
        **place = *loaded;
    return *place;
}

int ennring_config_load(const char *source, const char *const *settings, size_t n_settings,
                        ennring_config **config, ennring_error *error) {
    Config loaded;
    RETURN_CALL(CLEARED(config, cause) &&
                preset_load(&loaded, source, settings, n_settings, cause) &&
                hand_over(&loaded, config, cause));
}

int ennring_config_parse(const char *text, const char *const *settings, size_t n_settings,
                         ennring_config **config, ennring_error *error) {
    Config loaded;
    RETURN_CALL(CLEARED(config, cause) && GIVEN(text, cause) &&
                preset_from_text(&loaded, text, strlen(text), cause) &&
                preset_override(&loaded, settings, n_settings, cause) &&
                hand_over(&loaded, config, cause));
}

int ennring_config_text(const ennring_config *config, char **text, ennring_error *error) {
    RETURN_CALL(CLEARED(text, cause) && GIVEN(config, cause) &&
                config_text_for_copy(config, text, cause));
}

const char *ennring_config_unit(const ennring_config *config) {
    return config ? unit_symbol(config->length_unit) : NULL;
}

void ennring_config_free(ennring_config *config) {
    free(config);
}
