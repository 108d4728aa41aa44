// Where a board is kept, the same for every command.
#pragma once

#include "cli/options.h"

#include <limits.h>

// The row of an option table for `const char *data` in the struct `Settings`.
#define DATA_FOLDER_OPTION(Settings)                                                               \
    {                                                                                              \
        "data", "DIR", OPTION_TEXT, offsetof(Settings, data), "where the boards are kept",         \
            .otherwise = "$XDG_DATA_HOME/lifeboard"                                                \
    }

// The folder that was `given`, or for NULL the default one. It need not exist.
bool data_folder_resolve(const char *given, char path[PATH_MAX], Error *error);
