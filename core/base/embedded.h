/* Text files that the build puts into the library; cmake/embed.cmake writes the definitions. */
#ifndef ENNRING_EMBEDDED_H
#define ENNRING_EMBEDDED_H

extern const char EMBEDDED_KERNELS[];
extern const char EMBEDDED_CBM[];
extern const char EMBEDDED_MRICH[];
extern const char EMBEDDED_NA62[];

#endif
