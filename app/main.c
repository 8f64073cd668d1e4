#include "app/console.h"

#include "app/help.h"
#include "app/signals.h"
#include "core/base/words.h"

#include <errno.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE, EXIT_DIFFERENT };

static bool find_command(const char *name, const Command **command, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (*command = COMMANDS; *command < COMMANDS + N_COMMANDS; ++*command) {
        if (strcmp(name, (*command)->name) == 0)
            return true;
        suggestion_offer(&suggestion, (*command)->name);
    }
    suggestion_offer(&suggestion, "--help");
    suggestion_offer(&suggestion, "--version");
    if (suggestion.best)
        return FAIL_CONFIG(error, "there is no command '%s'; did you mean '%s'?", name,
                           suggestion.best);
    return FAIL_CONFIG(error, "there is no command '%s'; see `ennring --help`", name);
}

static bool check_usage(const Command *command, const Options *options, Error *error) {
    if (options->n_paths > command->most_paths)
        FAIL_CONFIG(error, "'%s' is one argument too many", options->paths[command->most_paths]);
    else if (options->n_paths < command->fewest_paths)
        FAIL_CONFIG(error, "a file is missing");
    else if ((command->required & TAKES(OUTPUT)) && !option_given(options, OPT_OUTPUT))
        FAIL_CONFIG(error, "the output, -o, is missing");
    else
        return true;
    const Error cause = *error;
    return FAIL_CONFIG(error, "%s; usage: ennring %s %s", cause.message, command->name,
                       command->usage);
}

static bool run_command(int argc, char **argv, Error *error) {
    const Command *command;
    Options options = {0};
    Context context = {.options = &options};
    bool ok = find_command(argv[1], &command, error) &&
              options_parse(&options, argc - 1, argv + 1, command->taken, error);
    listen_to_library(&options);
    if (ok && option_given(&options, OPT_HELP))
        print_command_help(command);
    else
        ok = ok && check_usage(command, &options, error) && signals_watch(error) &&
             command->run(&context, error);
    context_close(&context);
    options_free(&options);
    return ok;
}

static bool run(int argc, char **argv, Error *error) {
    const Command *command;
    if (strcmp(argv[1], "--version") == 0) {
        printf("ennring %s\n", ennring_version());
    } else if (strcmp(argv[1], "help") == 0 && argc > 2) {
        if (!find_command(argv[2], &command, error))
            return false;
        print_command_help(command);
    } else if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
               strcmp(argv[1], "help") == 0) {
        print_overview(stdout);
    } else if (!run_command(argc, argv, error)) {
        return false;
    }
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           FAIL_FILE(error, "cannot write to standard output: %s", strerror(errno));
}

/* HDF5's exit handler crashes after a file has failed to close, and we leave it nothing to do. */
int H5dont_atexit(void);

int main(int argc, char **argv) {
    H5dont_atexit();
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    Error error;
    const bool ok = run(argc, argv, &error);

    if (ok)
        return EXIT_DONE;
    fflush(stdout);
    say("%s", error.message);
    if (error.code == ERROR_DIFFERENCE)
        return EXIT_DIFFERENT;
    return error.code == ENNRING_ERROR_CONFIG ? EXIT_USAGE : EXIT_FAILED;
}
