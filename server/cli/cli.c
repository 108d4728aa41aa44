// The table of commands.
#include "cli/cli.h"

#include "base/memory.h"
#include "cli/backup.h"
#include "cli/ctl/ctl.h"
#include "cli/relay.h"
#include "cli/run.h"
#include "cli/serve.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

typedef struct Subcommand {
    const char *name;
    // argv[0] is the command's name.
    ExitStatus (*main)(int argc, char **argv);
    const char *summary;
} Subcommand;

static ExitStatus help_main(int argc, char **argv);

static const Subcommand SUBCOMMANDS[] = {
    {"serve", serve_main, "host boards"},
    {"relay", relay_main, "serve a server's boards to more people, through NATS"},
    {"run", run_main, "advance a pattern file without a server, or convert it"},
    {"ctl", ctl_main, "drive a running server"},
    {"backup", backup_main, "copy every board to one file, even while they are served"},
    {"help", help_main, "show this, or the flags of a command"},
};

static void print_help(FILE *stream) {
    fputs("Usage: lifeboard COMMAND [FLAGS]\n\n"
          "A multiplayer server for Conway's Game of Life.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < ARRAY_LENGTH(SUBCOMMANDS); i++)
        fprintf(stream, "  %-8s %s\n", SUBCOMMANDS[i].name, SUBCOMMANDS[i].summary);
    fputs("\nFlags:\n  --help     show this\n  --version  show the version\n", stream);
}

static ExitStatus run_subcommand(int argc, char **argv) {
    for (size_t i = 0; i < ARRAY_LENGTH(SUBCOMMANDS); i++)
        if (strcmp(argv[0], SUBCOMMANDS[i].name) == 0)
            return SUBCOMMANDS[i].main(argc, argv);
    Error error;
    error_format(&error, ERROR_BAD_REQUEST, "there is no command \"%s\"", argv[0]);
    return exit_usage(NULL, &error);
}

static ExitStatus help_main(int argc, char **argv) {
    if (argc > 1 && argv[1][0] != '-')
        return run_subcommand(2, (char *[]){argv[1], "--help", NULL});
    print_help(stdout);
    return EXIT_STATUS_DONE;
}

static ExitStatus dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return EXIT_STATUS_USAGE;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        return help_main(argc - 1, argv + 1);
    if (strcmp(argv[1], "--version") == 0) {
        puts("lifeboard " LIFEBOARD_VERSION);
        return EXIT_STATUS_DONE;
    }
    return run_subcommand(argc - 1, argv + 1);
}

ExitStatus cli_main(int argc, char **argv) {
    signal(SIGXFSZ, SIG_IGN); // so that a limit on file size acts like a full disk
    ExitStatus status = dispatch(argc, argv);
    // Output that was lost, to a full disk say, must not pass for success.
    if (status == EXIT_STATUS_DONE && (fflush(stdout) != 0 || ferror(stdout))) {
        Error error;
        error_format(&error, ERROR_STORAGE, "cannot write to standard output: %s", strerror(errno));
        return exit_failed(&error);
    }
    return status;
}
