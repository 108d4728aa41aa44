// The settings of a public board.
#include "board/configure.h"

#include "board/boundaries.h"
#include "board/committer.h"
#include "board/game.h"
#include "board/history/seasons.h"
#include "store/chat.h"

#include <stdio.h>

enum {
    PUBLIC_ARENA_SIDE = 1024,
    PUBLIC_HOME_WIDTH = 192,
    PUBLIC_HOME_HEIGHT = 108,
};

static const BoardSettings PUBLIC_SETTINGS = {
    .budget_cells = 2000,
    .budget_refill_ms = INT64_C(10) * 60 * 1000,
    .protect_colors = true,
    .max_edit_cells = 1000,
    .recent_chat = 50,
    .timelapse_role = ROLE_VIEWER,
    .season_ms = INT64_C(7) * 24 * 60 * 60 * 1000,
};

static Rect centred_on(Rect other, int64_t w, int64_t h) {
    return (Rect){other.x + other.w / 2 - w / 2, other.y + other.h / 2 - h / 2, w, h};
}

// It takes in every live cell, so that a preset loses nothing, and a whole grid if that fits.
static bool choose_arena(const Parts *parts, Rect *arena, Error *error) {
    World *world = game_world(parts->game);
    Rect grid = grid_bounds(world_rule(world)->grid);
    Rect cells = world_bounds(world);
    *arena = grid;
    for (int64_t side = PUBLIC_ARENA_SIDE; side >= CHUNK_SIDE / 2; side /= 2) {
        if (boundaries_check_arena(parts, *arena, &(Error){0}))
            return true;
        *arena = rect_intersect(grid, rect_union(cells, centred_on(cells, side, side)));
    }
    return boundaries_check_arena(parts, *arena, error) ||
           error_set(error, error->code, "set an arena first, as none holds all the cells: %s",
                     error->message);
}

static bool apply_public_preset(const Parts *parts, Status *status, Error *error) {
    BoardSettings settings = PUBLIC_SETTINGS;
    snprintf(settings.season_save, sizeof settings.season_save, "%s", status->settings.season_save);
    status->settings = settings;

    if (rect_is_empty(status->arena) && !choose_arena(parts, &status->arena, error))
        return false;
    if (rect_is_empty(status->home))
        status->home = rect_intersect(
            status->arena, centred_on(status->arena, PUBLIC_HOME_WIDTH, PUBLIC_HOME_HEIGHT));
    return true;
}

static void take(int64_t *setting, int64_t given) {
    if (given != ABSENT)
        *setting = given;
}

static void apply_fields(BoardSettings *settings, const Request *request) {
    take(&settings->budget_cells, request->budget_cells);
    take(&settings->budget_refill_ms, request->budget_refill_ms);
    take(&settings->max_edit_cells, request->max_edit_cells);
    take(&settings->recent_chat, request->recent_chat);
    take(&settings->season_ms, request->season_ms);
    if (request->protect_colors != ABSENT)
        settings->protect_colors = request->protect_colors;
    if (request->timelapse_role != ABSENT)
        settings->timelapse_role = (Role)request->timelapse_role;
    if (request->season_save)
        snprintf(settings->season_save, sizeof settings->season_save, "%s", request->season_save);
}

Outcome handle_configure(const Parts *parts, Command *command) {
    const Request *request = &command->request;
    Status status = *game_status(parts->game);
    if (request->preset == PRESET_NONE)
        status.settings = DEFAULT_SETTINGS;
    if (request->preset == PRESET_PUBLIC &&
        !apply_public_preset(parts, &status, &command->result.error))
        return OUTCOME_DONE;
    apply_fields(&status.settings, request);
    if (!seasons_configure(parts, &status, command->role == ROLE_ADMIN, &command->result.error))
        return OUTCOME_DONE;

    store_begin(parts->store);
    store_trim_chat(parts->store, status.settings.recent_chat);
    boundaries_commit(parts, command, &status);
    return OUTCOME_DONE;
}

Outcome handle_home(const Parts *parts, Command *command) {
    Rect area = command->request.area;
    Status status = *game_status(parts->game);
    status.home = rect_equal(area, RECT_EVERYWHERE) ? (Rect){0} : area;
    committer_change_status(parts->committer, &status, &command->result.error);
    return OUTCOME_DONE;
}
