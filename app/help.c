#include "app/help.h"

#include <ctype.h>

void print_overview(FILE *stream) {
    fputs("Usage: ennring COMMAND [OPTION...]\n\n"
          "Finds Cherenkov rings in RICH hits with the elastic neural net.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < N_COMMANDS; i++)
        fprintf(stream, "  %-10s%s\n", COMMANDS[i].name, COMMANDS[i].summary);
    fputs("\n`ennring COMMAND --help` gives a command's options, and `ennring --version` the "
          "version.\n"
          "Exit status: 0 done, 1 failed, 2 wrong usage or configuration, 3 results differ.\n",
          stream);
}

void print_command_help(const Command *command) {
    printf("Usage: ennring %s %s%s[OPTION...]\n\n%c%s.\n", command->name, command->usage,
           *command->usage ? " " : "", toupper((unsigned char)command->summary[0]),
           command->summary + 1);
    if (command->details)
        puts(command->details);
    puts("\nOptions:");
    for (size_t id = 0; id < N_OPTIONS; id++) {
        const OptionInfo *option = &OPTIONS[id];
        char head[64];
        snprintf(head, sizeof head, "--%s %s", option->name, option->value ? option->value : "");
        if (command->taken >> id & 1)
            printf("  %-24s%s\n", head, option->help);
    }
}
