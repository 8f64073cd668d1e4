/* Compares the rings, hit lists and identified tracks of two results. Fits depend on GSL and libm,
 * and are left out.
 */
#ifndef ENNRING_COMPARE_H
#define ENNRING_COMPARE_H

#include "core/data/batch.h"

/* With a tolerance of 0, every bit must agree. Otherwise hit lists must still be equal, but rings
 * may change places, centres, radii and times may differ by the tolerance, and chi2 and scores by
 * that share. If the events differ, `difference` gets the first way in which. */
bool events_agree(EventAt one, EventAt other, double tolerance, char *difference, size_t size);

#endif
