#include "io/merge.h"

#include "app/commands/commands.h"
#include "app/console.h"
#include "app/setup.h"

bool run_merge(const Options *options, Error *error) {
    Merge merge = {0};
    Output output = {0};
    const bool ok = check_not_input(options, option_text(options, OPT_OUTPUT), error) &&
                    merge_plan(&merge, options->paths, options->n_paths, error) &&
                    setup_output(options, merge.parts.items[0].parts, &output, error) &&
                    merge_write(&merge, &output, error) &&
                    print_summary(options,
                                  json_pack("{sI sI sI}", "parts", (json_int_t)merge.parts.count,
                                            "events", merge.n_events, "rings", merge.n_rings),
                                  error);
    output_close(&output);
    merge_free(&merge);
    return ok;
}
