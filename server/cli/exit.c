// How a command ends.
#include "cli/exit.h"

#include <stdio.h>

ExitStatus exit_failed(const Error *error) {
    fprintf(stderr, "lifeboard: %s\n", error->message);
    return EXIT_STATUS_FAILED;
}

ExitStatus exit_usage(const char *command, const Error *error) {
    fprintf(stderr, "lifeboard: %s (see `lifeboard %s%s--help`)\n", error->message,
            command ? command : "", command ? " " : "");
    return EXIT_STATUS_USAGE;
}
