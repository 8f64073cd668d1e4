/* What --help prints. The manual page is made from it. */
#ifndef ENNRING_APP_HELP_H
#define ENNRING_APP_HELP_H

#include "app/commands/commands.h"

void print_overview(FILE *stream);
void print_command_help(const Command *command);

#endif
