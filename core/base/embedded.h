/* Text files that the build puts into the library; cmake/embed.cmake writes the definitions. */
#ifndef ENNRING_EMBEDDED_H
#define ENNRING_EMBEDDED_H

extern const char EMBEDDED_CPU_KERNELS[];
extern const char EMBEDDED_GPU_KERNELS[];
extern const char EMBEDDED_SCORE[];

typedef struct {
    const char *name, *text;
} EmbeddedFile;

/* The last has no name. */
extern const EmbeddedFile EMBEDDED_PRESETS[];

#endif
