/* List the hits that the accepted rings do not explain. */
#include "core/backends/reference/steps.h"

void unexplained_hits(Search *search) {
    search->unexplained.count = 0;
    for (uint32_t slot = 0; slot < search->hits.count; slot++) {
        Hit *hit = &search->hits.items[slot];
        hit->is_unexplained = !hit->is_repeat && hit->light < search->method->explained_light;
        if (hit->is_unexplained)
            search->unexplained.items[search->unexplained.count++] = slot;
    }
}
