// `lifeboard backup`: copies the stored boards, whether or not they are being served.
#include "cli/backup.h"

#include "base/memory.h"
#include "cli/data_folder.h"
#include "store/backup.h"

typedef struct Settings {
    const char *data;
} Settings;

static const Option OPTIONS[] = {DATA_FOLDER_OPTION(Settings)};

static const Usage USAGE = {
    .command = "backup",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .description =
        "Copies every board, with its history and saves, to one new FILE. A server may go on "
        "running. To go back to the copy, put it in an empty folder as " STORE_FILE_NAME
        ", and serve that.",
    .options = OPTIONS,
    .option_count = ARRAY_LENGTH(OPTIONS),
    .has_variables = true,
};

ExitStatus backup_main(int argc, char **argv) {
    Settings settings = {0};
    Operands operands;
    ExitStatus status;
    if (!options_parse(&USAGE, argc, argv, &settings, &operands, &status))
        return status;

    char folder[PATH_MAX];
    Error error;
    if (!data_folder_resolve(settings.data, folder, &error) ||
        !store_backup(folder, operands.items[0], &error))
        return exit_failed(&error);
    return EXIT_STATUS_DONE;
}
