// Whom the rules of fair play bind, and what they refuse.
#include "board/edit/fairness.h"

#include "base/memory.h"
#include "board/billing.h"
#include "board/edit/validation.h"
#include "board/game.h"
#include "system/limits.h"

#include <inttypes.h>

// These two give 0 if it does not bind the sender.

static int64_t full_budget(const Parts *parts, const Command *command) {
    return command_manages_board(command) ? 0 : game_status(parts->game)->settings.budget_cells;
}

static int64_t largest_edit(const Parts *parts, const Command *command) {
    return command_is_guest(command) ? game_status(parts->game)->settings.max_edit_cells : 0;
}

bool fairness_protects_from(const Parts *parts, const Command *command) {
    return command_is_guest(command) && game_status(parts->game)->settings.protect_colors;
}

void fairness_measure(const Parts *parts, const Command *command, WriteReader writes, World *world,
                      Impact *impact) {
    if (full_budget(parts, command) || largest_edit(parts, command) ||
        fairness_protects_from(parts, command))
        impact_add(impact, writes, world, validation_chunk_limit(parts, command));
}

// Checks

static bool refuse_other_colors(Error *error) {
    return error_set(
        error, ERROR_FORBIDDEN,
        "on this board, guests may not erase, move or paint over cells of other colours");
}

bool fairness_check_colors(const Parts *parts, const Command *command, unsigned colors,
                           Error *error) {
    return !fairness_protects_from(parts, command) || !(colors & ~(1U << command->player.color)) ||
           refuse_other_colors(error);
}

// Anyone can take any colour, so an address gets only a few.
static bool uses_color(const Parts *parts, const Command *command, const Impact *impact) {
    return impact->removed_colors && fairness_protects_from(parts, command);
}

static bool check_own_color(const Parts *parts, const Command *command, const Impact *impact,
                            Error *error) {
    return !uses_color(parts, command, impact) ||
           billing_has_color(parts->billing, game_status(parts->game), command) ||
           error_set(error, ERROR_FORBIDDEN,
                     "guests at your address have removed cells in %d other colours within a day, "
                     "which is the most; you can still draw and undo",
                     MAX_COLORS_PER_ADDRESS);
}

static bool check_size(const Impact *impact, int64_t limit, const char *name, Error *error) {
    return limit == 0 || impact->cells <= limit ||
           error_set(error, ERROR_TOO_LARGE,
                     "this edit would change %" PRId64 " cells, and %s on this board is %" PRId64,
                     impact->cells, name, limit);
}

bool fairness_check(const Parts *parts, const Command *command, const Impact *impact,
                    Error *error) {
    if (impact->chunks > validation_chunk_limit(parts, command))
        return validation_refuse_chunks(parts, command, error);
    int64_t budget = full_budget(parts, command);
    return fairness_check_colors(parts, command, impact->removed_colors, error) &&
           check_own_color(parts, command, impact, error) &&
           check_size(impact, largest_edit(parts, command), "a guest's largest edit", error) &&
           check_size(impact, budget, "a full budget", error) &&
           (budget == 0 || billing_check_budget(parts->billing, game_status(parts->game), command,
                                                impact->cells, error));
}

bool fairness_check_going_back(const Parts *parts, const Command *command, Error *error) {
    return !fairness_protects_from(parts, command) ||
           error_set(
               error, ERROR_FORBIDDEN,
               "on this board guests may not go back, which would undo cells of other colours");
}

bool fairness_check_spared(Command *command, const Edit *edit, Error *error) {
    if (edit->spared == 0)
        return true;
    if (edit->cells == 0)
        return refuse_other_colors(error);
    result_warn(&command->result, "cells of other colours were left where they are");
    return true;
}

// The budget

static void report_budget(const Parts *parts, Command *command) {
    if (!full_budget(parts, command))
        return;
    int64_t cells = billing_budget_left(parts->billing, game_status(parts->game), command);
    command->result.budget = memory_copy(&cells, sizeof cells);
}

int64_t fairness_charge(const Parts *parts, Command *command, const Impact *impact) {
    const Status *status = game_status(parts->game);
    int64_t cells = full_budget(parts, command) ? impact->cells : 0;
    if (uses_color(parts, command, impact))
        billing_use_color(parts->billing, status, command);
    if (cells > 0)
        billing_charge_budget(parts->billing, status, command, cells);
    report_budget(parts, command);
    return cells;
}

void fairness_refund(const Parts *parts, const Command *command, int64_t cells) {
    if (cells > 0)
        billing_charge_budget(parts->billing, game_status(parts->game), command, -cells);
}

Outcome handle_budget(const Parts *parts, Command *command) {
    report_budget(parts, command);
    return OUTCOME_DONE;
}
