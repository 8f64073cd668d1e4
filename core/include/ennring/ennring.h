/* libennring: finds Cherenkov rings in RICH hits. This header includes all the others.
 *
 * The library never prints, exits or installs a signal handler. docs/library.md says what it
 * touches in your process.
 *
 * A call that can fail returns ENNRING_OK or an error's code. Its `error` may be NULL; if not, it
 * gets that code and a message. An object that a call makes is NULL after a failure, and is
 * otherwise yours to free; freeing NULL is allowed. One thread at a time may use an object, unless
 * it is const.
 *
 * Structs that you fill begin with `size`, which you set to their sizeof. Later releases add fields
 * only at the end, and read no further than `size`. A field left at zero has its default, and a
 * NULL pointer to options gives all the defaults. */
#ifndef ENNRING_PUBLIC_ENNRING_H
#define ENNRING_PUBLIC_ENNRING_H

#include <ennring/analysis.h>
#include <ennring/batch.h>
#include <ennring/common.h>
#include <ennring/config.h>
#include <ennring/files.h>
#include <ennring/finder.h>
#include <ennring/stream.h>

#endif
