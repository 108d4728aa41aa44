// Where a board is kept, by the XDG Base Directory rules.
#include "cli/data_folder.h"

#include <stdio.h>
#include <stdlib.h>

// Leaves room for the names of the files inside.
#define MAX_FOLDER_BYTES (PATH_MAX - NAME_MAX - 2)

bool data_folder_resolve(const char *given, char path[PATH_MAX], Error *error) {
    const char *data_home = getenv("XDG_DATA_HOME");
    const char *home = getenv("HOME");
    int length;
    if (given)
        length = snprintf(path, PATH_MAX, "%s", given);
    else if (data_home && data_home[0] == '/')
        length = snprintf(path, PATH_MAX, "%s/lifeboard", data_home);
    else if (home && home[0])
        length = snprintf(path, PATH_MAX, "%s/.local/share/lifeboard", home);
    else
        return error_set(error, ERROR_STORAGE,
                         "neither XDG_DATA_HOME nor HOME is set; name a folder with --data");
    if (length > MAX_FOLDER_BYTES)
        return error_set(error, ERROR_STORAGE,
                         "the data folder's path is too long; name another with --data");
    return true;
}
