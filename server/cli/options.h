// Option tables: one row gives a flag, its environment variable, its default and its help.
#pragma once

#include "cli/exit.h"

#include <stddef.h>
#include <stdint.h>

enum {
    MAX_LIST_ITEMS = 64,
    MAX_LIST_BYTES = 4096,
    MAX_ARGUMENTS = 64,
};

// The values of a flag that may be repeated, or given several with commas between them.
typedef struct OptionList {
    const char *items[MAX_LIST_ITEMS]; // they point into `text`
    size_t count;
    char text[MAX_LIST_BYTES];
    size_t text_length;
} OptionList;

// Each names the type of the setting's field.
typedef enum OptionKind {
    OPTION_TEXT,    // const char *
    OPTION_SWITCH,  // bool; `--flag=false` overrides a variable
    OPTION_INTEGER, // int64_t, from `min` to `max`
    OPTION_SIZE,    // size_t, at least `min`; takes K, M, G or T, which are powers of 1024
    OPTION_CHOICE,  // int64_t, an index into `choices`
    OPTION_LIST,    // OptionList, which starts zeroed
} OptionKind;

typedef struct Option {
    const char *name;       // "admin-token" is --admin-token and LIFEBOARD_ADMIN_TOKEN
    const char *value_name; // stands for the value in the help; NULL for a switch
    OptionKind kind;
    size_t offset; // of its field in the settings
    const char *help;

    // The default, read as if it had been given. Without one the field is left as it was, and
    // `otherwise` says in the help what happens then.
    const char *preset;
    const char *otherwise;

    int64_t min, max;
    const char *const *choices; // ends with NULL
    bool may_be_empty;          // of OPTION_TEXT
    bool flag_only;             // it has no variable, even where the others do
    const char *heading;        // begins a new group in the help
} Option;

typedef struct Usage {
    const char *command;  // "run"
    const char *operands; // "FILE", or NULL
    size_t min_operands, max_operands;
    const char *description;
    void (*print_more)(void); // follows the description in the help, or NULL
    const Option *options;
    size_t option_count;
    bool has_variables; // each flag is also an environment variable, over which the flag wins
} Usage;

// What is left of a command line once the flags are out. "-" and negative numbers are no flags.
typedef struct Operands {
    const char *items[MAX_ARGUMENTS];
    size_t count;
} Operands;

// Fills in the settings from defaults, variables and flags; argv[0] is skipped. If it returns
// false it has printed the help or an error, and the command should end with *status.
bool options_parse(const Usage *usage, int argc, char **argv, void *settings, Operands *operands,
                   ExitStatus *status);

// Reads a whole number from `min` to `max`. The error calls it `what`.
bool options_read_integer(const char *text, const char *what, int64_t min, int64_t max,
                          int64_t *value, Error *error);
// Finds the text among `choices`, which end with NULL.
bool options_read_choice(const char *text, const char *what, const char *const *choices,
                         int64_t *index, Error *error);
