// The flags of `lifeboard ctl`.
#pragma once

#include "cli/access.h"

typedef struct CtlSettings {
    Access access;
    const char *url, *board, *ca_file, *name;
    bool json;

    // The rest are for the request, and ctl_options_next_flag() lists those that were given.
    const char *format, *save, *seqs, *sort, *from, *rule, *title, *guests;
    const char *preset, *timelapse_role, *season_save;
    int64_t if_generation, seq, since, player, before, limit, offset, chat, listed, is_template;
    int64_t budget_cells, budget_refill_ms, protect_colors, max_edit_cells, recent_chat, season_ms;
    int64_t to, frames, size, frame_ms;
    bool dead, address, revert, preview, live, settle, wall, moderator;
} CtlSettings;

// As options_parse(). The first operand is the command.
bool ctl_options_parse(int argc, char **argv, CtlSettings *settings, Operands *operands,
                       ExitStatus *status);

// A flag that was given for the request.
typedef struct CtlFlag {
    const char *name;
    OptionKind kind;
    const char *text; // of OPTION_TEXT
    int64_t number;   // of the others; 1 for a switch and for "on"
} CtlFlag;

// Walks them: `for (size_t at = 0; ctl_options_next_flag(settings, &at, &flag);)`.
bool ctl_options_next_flag(const CtlSettings *settings, size_t *at, CtlFlag *flag);
