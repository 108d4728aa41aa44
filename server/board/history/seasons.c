// Scheduling, ending, listing and filing seasons.
#include "board/history/seasons.h"

#include "base/memory.h"
#include "board/billing.h"
#include "board/committer.h"
#include "board/game.h"
#include "board/history/replace.h"
#include "board/history/timeline.h"
#include "board/scheduler.h"
#include "channel/card.h"
#include "store/images.h"
#include "store/seasons.h"
#include "system/limits.h"
#include "system/secret.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MIN_OWNERS_SEASON_MS (10 * 60 * 1000)
#define MAX_UNFILED_SEASONS 4

// The schedule

static bool check_save(const Parts *parts, const char *name, Error *error) {
    Save save;
    if (!store_find_save(parts->store, name, &save, error))
        return false;
    if (!save.id)
        return error_set(error, ERROR_NOT_FOUND, "there is no save called \"%s\"", name);
    return save.class == SAVE_NAMED ||
           error_set(error, ERROR_BAD_REQUEST,
                     "\"%s\" is an automatic save, which may be removed to make room; seasons "
                     "begin from a named one",
                     name);
}

// A new length never ends the season on the spot.
static Season reschedule(Season season, int64_t length_ms, int64_t now_ms) {
    if (length_ms == 0)
        return season.number > 1 ? (Season){season.number, season.started_ms, 0} : (Season){0};
    if (season.number == 0)
        season = (Season){.number = 1, .started_ms = now_ms};
    bool is_over = season.started_ms + length_ms <= now_ms;
    season.ends_ms = (is_over ? now_ms : season.started_ms) + length_ms;
    return season;
}

bool seasons_configure(const Parts *parts, Status *status, bool is_by_admin, Error *error) {
    const BoardSettings *old = &game_status(parts->game)->settings;
    const BoardSettings *settings = &status->settings;
    if (settings->season_save[0] && strcmp(settings->season_save, old->season_save) != 0 &&
        !check_save(parts, settings->season_save, error))
        return false;
    if (settings->season_ms == old->season_ms)
        return true;
    if (!is_by_admin && settings->season_ms && settings->season_ms < MIN_OWNERS_SEASON_MS)
        return error_set(error, ERROR_OUT_OF_RANGE,
                         "only an admin may make seasons shorter than %d minutes",
                         MIN_OWNERS_SEASON_MS / 60000);
    status->season = reschedule(status->season, settings->season_ms, clock_wall_ms(&parts->clock));
    return true;
}

// Ending one

static bool is_scheduled(const Command *command) {
    return command->player.id == 0;
}

// The schedule keeps its time of day, however late the board is to notice. It skips the ends that
// have passed, and one that would leave under half a season.
static int64_t find_next_end_ms(const Status *status, const Command *command, int64_t now_ms) {
    int64_t length_ms = status->settings.season_ms;
    if (length_ms == 0 || !is_scheduled(command))
        return length_ms ? now_ms + length_ms : 0;
    int64_t late_ms = now_ms - status->season.ends_ms;
    return status->season.ends_ms + ((late_ms + length_ms / 2) / length_ms + 1) * length_ms;
}

// A board that has had no season is in its first, which is as old as what it keeps of its game.
static bool find_season(const Parts *parts, Season *season, Error *error) {
    *season = game_status(parts->game)->season;
    if (season->number)
        return true;
    Line line;
    Entry first = {0};
    bool ok = store_read_line(parts->store, PRESENT_LINE, &line, error) &&
              store_find_entry(parts->store, &line.entries, 1, LINE_END, &first, error);
    line_free(&line);
    *season = (Season){.number = 1, .started_ms = first.time_ms};
    return ok;
}

static bool check_end(const Parts *parts, Command *command, Season season, int64_t now_ms) {
    Error *error = &command->result.error;
    int64_t wanted = command->request.season;
    if (wanted != ABSENT && wanted != season.number)
        return error_set(error, ERROR_CONFLICT, "the board is in season %" PRId64 ", not %" PRId64,
                         season.number, wanted);
    if (is_scheduled(command) && (season.ends_ms == 0 || season.ends_ms > now_ms))
        return error_set(error, ERROR_CONFLICT, "the schedule has changed");
    UnfiledSeasons unfiled;
    return store_find_unfiled_seasons(parts->store, &unfiled, error) &&
           (unfiled.count < MAX_UNFILED_SEASONS ||
            error_set(error, ERROR_TOO_LARGE,
                      "the site has no room yet for the archives of %d earlier seasons, so this "
                      "one goes on",
                      MAX_UNFILED_SEASONS));
}

Outcome handle_end_season(const Parts *parts, Command *command) {
    int64_t now_ms = clock_wall_ms(&parts->clock);
    Season season;
    if (!find_season(parts, &season, &command->result.error) ||
        !check_end(parts, command, season, now_ms))
        return OUTCOME_DONE;

    game_count(parts->game);
    const Status *status = game_status(parts->game);
    SeasonInfo ended = {.number = season.number,
                        .started_ms = season.started_ms,
                        .ended_ms = is_scheduled(command) ? season.ends_ms : now_ms,
                        .generation = status->generation,
                        .population = status->population};
    world_count_colors(game_world(parts->game), ended.standings);
    char token[TOKEN_SIZE];
    secret_make_token(token);
    snprintf(ended.board, sizeof ended.board, ARCHIVE_PREFIX "%" PRId64 "-%.16s", ended.number,
             token);
    buffer_append_text(&command->result.board, ended.board);
    Season next = {season.number + 1, now_ms, find_next_end_ms(status, command, now_ms)};
    return replace_season(parts, command, &ended, next);
}

// Listing them

Outcome handle_seasons(const Parts *parts, Command *command) {
    const Request *request = &command->request;
    Result *result = &command->result;
    if (!billing_may_read(parts->billing, command, &result->error))
        return OUTCOME_DONE;
    store_read_seasons(parts->store, request->before == ABSENT ? INT64_MAX : request->before,
                       request->limit, &result->seasons, &result->count, &result->error);
    billing_charge_reading(parts->billing, command,
                           READING_PER_REQUEST + (int64_t)result->count * READING_PER_LISTED_BOARD,
                           0);
    return OUTCOME_DONE;
}

// Filing them

typedef struct Filing {
    Store *store;
    Image image;
    int64_t pieces_read;
} Filing;

static Next read_piece(Task *task, void *state) {
    Filing *filing = state;
    if (!store_read_piece(filing->store, filing->image.id, filing->pieces_read++,
                          &task_command(task)->seed->writes, task_error(task)))
        return task_failed(task);
    return filing->pieces_read < filing->image.piece_count
               ? NEXT(read_piece, filing, .needs = RESOURCE_STORE)
               : TASK_DONE;
}

static bool note_filed(const Parts *parts, int64_t number, Error *error) {
    store_begin_freeing(parts->store);
    store_file_season(parts->store, number);
    timeline_set_wants_tidy(parts->timeline, true);
    return committer_commit(parts->committer, game_status(parts->game), error);
}

// The request may name a season that has its archive now. The reply has the seed of the oldest that
// has none, if there is such a one.
Outcome handle_file_season(const Parts *parts, Command *command) {
    Error *error = &command->result.error;
    int64_t filed = command->request.season;
    UnfiledSeasons unfiled;
    Filing filing = {.store = parts->store};
    if ((filed != ABSENT && !note_filed(parts, filed, error)) ||
        !store_find_unfiled_seasons(parts->store, &unfiled, error) || unfiled.count == 0 ||
        !store_read_image(parts->store, unfiled.image, &filing.image, error))
        return OUTCOME_DONE;
    const Status *status = game_status(parts->game);
    Seed seed = {.rule = filing.image.rule,
                 .generation = filing.image.generation,
                 .season = unfiled.oldest,
                 .home = rect_is_empty(status->home) ? status->arena : status->home};
    command->seed = memory_copy(&seed, sizeof seed);
    return scheduler_start(
        parts->scheduler, command, 0,
        NEXT(read_piece, memory_copy(&filing, sizeof filing), .needs = RESOURCE_STORE), free);
}
