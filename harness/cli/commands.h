#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/options.h"

extern const struct command command_measure, command_peak, command_verify, command_clock,
    command_profile, command_compare, command_estimate, command_machine, command_sweep,
    command_plot, command_show;

#define EXIT_STATUSES "0 done, 1 not met, 2 bad input, 3 not measurable, 130 interrupted."

/* Ends with nullptr. */
extern const struct command *const commands[];

#endif
