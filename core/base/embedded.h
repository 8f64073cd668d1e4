/* Text files that the build puts into the library; cmake/embed.cmake writes the definitions. */
#ifndef ENNRING_EMBEDDED_H
#define ENNRING_EMBEDDED_H

extern const char EMBEDDED_KERNELS[];
extern const char EMBEDDED_defaults[];
extern const char EMBEDDED_score[];

/* clang-format off */
#define PRESETS(X) \
    X(cbm, "cbm") X(cbm_fast, "cbm-fast") X(mrich, "mrich") X(na62, "na62") \
    X(na62_fast, "na62-fast") X(rich2, "rich2") X(drich, "drich")
/* clang-format on */
#define DECLARE_PRESET(symbol, name) extern const char EMBEDDED_##symbol[];
PRESETS(DECLARE_PRESET)

#endif
