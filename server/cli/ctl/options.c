// The flags of `lifeboard ctl`.
#include "cli/ctl/options.h"

#include "base/memory.h"
#include "cli/ctl/commands.h"
#include "protocol/request.h"

#define FIELD(name) offsetof(CtlSettings, name)
#define NUMBER .max = LARGEST_WHOLE_NUMBER, .flag_only = true

static const char *const OFF_ON[] = {"off", "on", NULL};

static const Option OPTIONS[] = {
    {"url", "URL", OPTION_TEXT, FIELD(url),
     "the address of the board's page, or a link with a token",
     .otherwise = "this machine, by the server's flags below"},
    {"board", "NAME", OPTION_TEXT, FIELD(board),
     "that board of the server, rather than the main one", .flag_only = true},
    {"ca-file", "FILE", OPTION_TEXT, FIELD(ca_file), "PEM certificates of the authorities to trust",
     .otherwise = "the system's"},
    {"name", "NAME", OPTION_TEXT, FIELD(name), "its name, for the players and in the log",
     .preset = "ctl", .flag_only = true},
    {"json", NULL, OPTION_SWITCH, FIELD(json), "print the server's reply as it came",
     .flag_only = true},

    {"format", "FORMAT", OPTION_TEXT, FIELD(format), "export: rle, cells, life105, life106 or mc",
     .otherwise = "rle", .flag_only = true, .heading = "Flags of some commands"},
    {"if-generation", "N", OPTION_INTEGER, FIELD(if_generation),
     "any edit: fail unless the board is at this generation", NUMBER},
    {"dead", NULL, OPTION_SWITCH, FIELD(dead), "set: kill the cells", .flag_only = true},
    {"seq", "SEQ", OPTION_INTEGER, FIELD(seq),
     "rewind, peek: just after this edit; retract, reinstate: this edit", NUMBER},
    {"save", "NAME", OPTION_TEXT, FIELD(save), "peek: at this save", .flag_only = true},
    {"seqs", "SEQ,...", OPTION_TEXT, FIELD(seqs), "revert: these single edits too",
     .flag_only = true},
    {"preview", NULL, OPTION_SWITCH, FIELD(preview),
     "rewind, revert: change nothing, and say what would happen", .flag_only = true},
    {"live", NULL, OPTION_SWITCH, FIELD(live), "revert: leave the board running",
     .flag_only = true},
    {"since", "SEQ", OPTION_INTEGER, FIELD(since), "revert, edits: only from this edit on", NUMBER},
    {"player", "ID", OPTION_INTEGER, FIELD(player), "edits, remove-chat: only this player's",
     NUMBER},
    {"before", "SEQ", OPTION_INTEGER, FIELD(before), "edits, seasons: only older ones", NUMBER},
    {"limit", "N", OPTION_INTEGER, FIELD(limit), "edits, seasons, boards, copies: how many to list",
     .otherwise = "100, or 1000 boards", NUMBER},
    {"chat", "STATE", OPTION_CHOICE, FIELD(chat), "access: whether people may chat",
     .choices = OFF_ON, .flag_only = true},
    {"address", NULL, OPTION_SWITCH, FIELD(address), "ban: their address too", .flag_only = true},
    {"revert", NULL, OPTION_SWITCH, FIELD(revert),
     "ban: also stop the board and revert their edits", .flag_only = true},
    {"sort", "ORDER", OPTION_TEXT, FIELD(sort),
     "boards, copies: online, population, used, created, size or name", .flag_only = true},
    {"offset", "N", OPTION_INTEGER, FIELD(offset), "boards, copies: how many to skip", NUMBER},
    {"from", "FILE", OPTION_TEXT, FIELD(from),
     "create-board, identify, census: its pattern, or - for standard input; timelapse: in place "
     "of a file, its first generation",
     .flag_only = true},
    {"to", "GENERATION", OPTION_INTEGER, FIELD(to), "timelapse: its last generation",
     .otherwise = "the present", NUMBER},
    {"frames", "N", OPTION_INTEGER, FIELD(frames), "timelapse: how many frames", .otherwise = "100",
     NUMBER},
    {"frame-ms", "MS", OPTION_INTEGER, FIELD(frame_ms), "timelapse: how long it shows each",
     .otherwise = "50", NUMBER},
    {"size", "PIXELS", OPTION_INTEGER, FIELD(size), "picture, timelapse: the most pixels on a side",
     NUMBER},
    {"settle", NULL, OPTION_SWITCH, FIELD(settle), "census: of what the cells settle into",
     .flag_only = true},
    {"rule", "RULE", OPTION_TEXT, FIELD(rule), "a new board's rule", .flag_only = true},
    {"title", "TEXT", OPTION_TEXT, FIELD(title), "a board's title", .may_be_empty = true,
     .flag_only = true},
    {"guests", "ROLE", OPTION_TEXT, FIELD(guests), "the role of a new board's guests",
     .flag_only = true},
    {"listed", "STATE", OPTION_CHOICE, FIELD(listed), "whether a board is in the gallery",
     .choices = OFF_ON, .flag_only = true},
    {"template", "STATE", OPTION_CHOICE, FIELD(is_template),
     "describe-board: whether people may take copies of their own", .choices = OFF_ON,
     .flag_only = true},
    {"wall", NULL, OPTION_SWITCH, FIELD(wall), "lock: let nothing cross its edge",
     .flag_only = true},
    {"moderator", NULL, OPTION_SWITCH, FIELD(moderator), "invite: let it moderate",
     .flag_only = true},

    {"preset", "NAME", OPTION_TEXT, FIELD(preset),
     "public, a sound set of the rest; or none, their defaults", .flag_only = true,
     .heading = "Flags of configure (0 turns a number off)"},
    {"budget-cells", "N", OPTION_INTEGER, FIELD(budget_cells),
     "the cells that a player with a full budget may change", NUMBER},
    {"budget-refill-ms", "MS", OPTION_INTEGER, FIELD(budget_refill_ms),
     "the time in which an empty budget fills", NUMBER},
    {"protect-colors", "STATE", OPTION_CHOICE, FIELD(protect_colors),
     "whether guests must leave other colours' cells alone", .choices = OFF_ON, .flag_only = true},
    {"max-edit-cells", "N", OPTION_INTEGER, FIELD(max_edit_cells), "a guest's largest edit",
     NUMBER},
    {"recent-chat", "N", OPTION_INTEGER, FIELD(recent_chat),
     "the lines of chat that latecomers see", NUMBER},
    {"timelapse-role", "ROLE", OPTION_TEXT, FIELD(timelapse_role),
     "the least role that may make a timelapse", .flag_only = true},
    {"season-ms", "MS", OPTION_INTEGER, FIELD(season_ms), "the length of a season", NUMBER},
    {"season-save", "NAME", OPTION_TEXT, FIELD(season_save),
     "the save that each season begins from; \"\" for an empty board", .may_be_empty = true,
     .flag_only = true},

    ACCESS_OPTIONS,
};

static const Usage USAGE = {
    .command = "ctl",
    .operands = "COMMAND",
    .min_operands = 1,
    .max_operands = MAX_ARGUMENTS,
    .description = "Drives a running server. It finds the server and the admin token by the same "
                   "flags, variables and data folder as `lifeboard serve`. LIFEBOARD_URL and "
                   "LIFEBOARD_CA_FILE work too.",
    .print_more = ctl_print_commands,
    .options = OPTIONS,
    .option_count = ARRAY_LENGTH(OPTIONS),
    .has_variables = true,
};

static bool is_for_request(const Option *option) {
    return option->offset >= FIELD(format);
}

static bool has_number(const Option *option) {
    return option->kind == OPTION_INTEGER || option->kind == OPTION_CHOICE;
}

bool ctl_options_parse(int argc, char **argv, CtlSettings *settings, Operands *operands,
                       ExitStatus *status) {
    for (const Option *option = OPTIONS; option < OPTIONS + ARRAY_LENGTH(OPTIONS); option++)
        if (is_for_request(option) && has_number(option))
            *(int64_t *)((char *)settings + option->offset) = ABSENT;
    return options_parse(&USAGE, argc, argv, settings, operands, status);
}

bool ctl_options_next_flag(const CtlSettings *settings, size_t *at, CtlFlag *flag) {
    while (*at < ARRAY_LENGTH(OPTIONS)) {
        const Option *option = &OPTIONS[(*at)++];
        if (!is_for_request(option))
            continue;
        const void *value = (const char *)settings + option->offset;
        *flag = (CtlFlag){option->name, option->kind, NULL, ABSENT};
        if (option->kind == OPTION_TEXT)
            flag->text = *(const char *const *)value;
        else if (has_number(option))
            flag->number = *(const int64_t *)value;
        else if (*(const bool *)value)
            flag->number = true;
        if (flag->text || flag->number != ABSENT)
            return true;
    }
    return false;
}
