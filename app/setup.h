/* Turns the options that several commands share into the library's objects. */
#ifndef ENNRING_APP_SETUP_H
#define ENNRING_APP_SETUP_H

#include "app/options.h"

/* What a command works with. Zero it at first; context_close frees whatever it holds. */
typedef struct {
    const Options *options;
    ennring_config *config;
    ennring_reader *events, *results;
    ennring_finder *finder;
    ennring_writer *writer;
} Context;

void context_close(Context *context);

/* Without --config, that of the results if they are open. */
MUST_USE bool setup_config(Context *context, Error *error);

/* Opens the first `n_paths`, with the options of text, --events and --shard. Inputs that name no
 * unit have that of --length-unit, or else of the results or the configuration if they are there.
 */
MUST_USE bool setup_events(Context *context, size_t n_paths, uint64_t content, Error *error);

MUST_USE bool open_results(const char *path, ennring_reader **results, Error *error);

/* Fills in the options of the finder that do not choose hardware, over its defaults. */
MUST_USE bool setup_finder_options(const Context *context, ennring_options *wanted, Error *error);

/* With --device, --cores and --sub-devices, over those of `wanted`. */
MUST_USE bool setup_finder(Context *context, ennring_options wanted, Error *error);

/* Opens -o, with --compress and --force. */
MUST_USE bool setup_writer(Context *context, uint32_t content, Error *error);

/* Writes all of a reader to -o. */
MUST_USE bool copy_to_output(Context *context, ennring_reader *reader, uint32_t content,
                             ennring_totals *totals, Error *error);

/* Saves a report or a picture, whose path must end in `suffix`. With no text it only tries. */
MUST_USE bool save_document(const Context *context, const char *path, const char *suffix,
                            const char *text, Error *error);

#endif
