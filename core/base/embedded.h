/* Text files that the build puts into the library; cmake/embed.cmake writes the definitions. */
#ifndef ENNRING_EMBEDDED_H
#define ENNRING_EMBEDDED_H

extern const char EMBEDDED_KERNELS[];
extern const char EMBEDDED_defaults[];

#define PRESETS(X) X(cbm) X(mrich) X(na62) X(rich2) X(drich)
#define DECLARE_PRESET(name) extern const char EMBEDDED_##name[];
PRESETS(DECLARE_PRESET)

#endif
