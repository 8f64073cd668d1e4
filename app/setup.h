/* Turns the options that several commands share into what they stand for. */
#ifndef ENNRING_APP_SETUP_H
#define ENNRING_APP_SETUP_H

#include "app/options.h"
#include "io/output.h"

MUST_USE bool setup_params(const Options *options, Params *params, Error *error);

MUST_USE bool setup_reading(const Options *options, unsigned wanted, Reading *reading,
                            Error *error);

/* Opens all the paths, with --events and --shard. */
MUST_USE bool setup_inputs(const Options *options, unsigned wanted, Unit default_unit,
                           Inputs *inputs, Error *error);

/* What the finder needs of its inputs. */
enum { FINDER_PARTS = PART_ID | PART_HITS | PART_TIMES | PART_REF_IDS };

/* The parts of the results of such inputs. */
unsigned result_parts(const Inputs *inputs, Validation validation);

/* Fills in --batch-size and, over the job's default, --validate and --ellipse. */
MUST_USE bool setup_job(const Options *options, Job *job, Error *error);

/* As finder_open, and prints its warning. It may restart the program, so no output is open yet. */
MUST_USE bool setup_finder(const Options *options, const Params *params, Unit unit, Finder *finder,
                           Error *error);

/* Refuses an output that is a file named on the command line, or lies in a legacy input. */
MUST_USE bool check_not_input(const Options *options, const char *output, Error *error);

/* Opens -o, with --compress and --force. */
MUST_USE bool setup_output(const Options *options, unsigned parts, Output *output, Error *error);

/* Warns of the parts that the output's format has no place for. */
void warn_of_losses(const Output *output, unsigned parts, Unit unit);

/* Every key of the preset, as the text of an INI file, which the caller frees. */
MUST_USE bool configuration_text(const Params *params, char **text, Error *error);

#endif
