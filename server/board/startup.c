// Starting a board.
#include "board/startup.h"

#include "base/memory.h"
#include "board/boundaries.h"
#include "board/committer.h"
#include "board/configure.h"
#include "board/demo.h"
#include "board/events.h"
#include "board/history/replace.h"
#include "board/history/replay.h"
#include "board/query/parser.h"
#include "board/site/listing.h"
#include "board/site/quota.h"
#include "board/site/seed.h"
#include "board/tick.h"
#include "store/chat.h"
#include "store/roster.h"
#include "store/status.h"

#include <stdlib.h>

// The stored board

typedef struct RosterReading {
    Roster roster;
    size_t player_capacity;
    AccessList *access;
} RosterReading;

static void read_player(void *context, const Player *player) {
    RosterReading *reading = context;
    Roster *roster = &reading->roster;
    roster->players = memory_reserve(roster->players, &reading->player_capacity,
                                     roster->player_count + 1, sizeof *player);
    roster->players[roster->player_count++] = *player;
}

static void read_ban(void *context, const Ban *ban) {
    access_list_apply(((RosterReading *)context)->access,
                      &(AccessChange){ACCESS_PUT_BAN, .ban = *ban});
}

static void read_invite(void *context, const Invite *invite) {
    access_list_apply(((RosterReading *)context)->access,
                      &(AccessChange){ACCESS_PUT_INVITE, .invite = *invite});
}

static bool send_roster(const Parts *parts, Error *error) {
    RosterReading reading = {.access = parts->access};
    if (!store_read_players(parts->store, read_player, &reading, error) ||
        !store_read_bans(parts->store, read_ban, &reading, error) ||
        !store_read_invites(parts->store, read_invite, &reading, error) ||
        !store_read_chat(parts->store, &reading.roster.chat, &reading.roster.chat_count, error)) {
        free(reading.roster.players);
        return false;
    }
    reading.roster.access = access_list_copy(parts->access);
    reading.roster.last_player_id = game_status(parts->game)->reserved_player_id;
    events_send(parts->events, (Event){.kind = EVENT_ROSTER, .roster = reading.roster});
    return true;
}

static bool leads_to(const Replay *replay, const Status *status, int64_t seq) {
    World *world = replay_world(replay);
    Boundaries boundaries = game_boundaries_of(status);
    return replay_seq(replay) == seq && rule_equal(world_rule(world), &status->rule) &&
           boundaries_equal(world_boundaries(world), &boundaries) &&
           (status->population == POPULATION_UNKNOWN ||
            status->population == world_population(world));
}

// The present is never refused for its size. At worst it cannot be started.
static bool replay_present(const Parts *parts, const Line *line, Error *error) {
    const Status *status = game_status(parts->game);
    Route route = {.entries = &line->entries,
                   .last_seq = game_seq(parts->game),
                   .generation = status->generation};
    if (!store_find_checkpoint(parts->store, line, route.last_seq, route.generation, &route.from,
                               error))
        return false;
    Replay *replay = replay_create(parts, &route);
    bool ok = true;
    while (ok && !replay_is_done(replay))
        ok = replay_work(replay, SIZE_MAX, error);
    if (ok && !leads_to(replay, status, route.last_seq))
        ok = error_set(error, ERROR_STORAGE,
                       "the file is damaged: its history does not lead to its present");
    if (ok) {
        timeline_set_checkpoint(parts->timeline, &route.from, replay_take_backlog(replay));
        game_set_world(parts->game, replay_take_world(replay));
    }
    replay_destroy(replay);
    return ok;
}

static bool recover(const Parts *parts, const BoardConfig *config, Error *error) {
    Status status = {.guests = ROLE_EDITOR, .chat = true, .settings = DEFAULT_SETTINGS};
    status.is_sandbox = commons_is_of_sandboxes(parts->commons);
    snprintf(status.board, sizeof status.board, "%s", config->name ? config->name : "");
    int64_t seq;
    if (!store_read_status(parts->store, &status, &seq, error))
        return false;
    game_set_status(parts->game, &status);
    game_set_seq(parts->game, seq);
    Line line;
    bool ok = store_read_line(parts->store, PRESENT_LINE, &line, error) &&
              timeline_read_history(parts->timeline, error) &&
              (seq == 0 || replay_present(parts, &line, error)) && send_roster(parts, error) &&
              (config->founding || listing_read(parts->listing, config->sources_address, error));
    line_free(&line);
    return ok;
}

// A new game

static bool is_demo(const BoardConfig *config) {
    return config->demo && !config->pattern && !config->rule;
}

// NULL on failure.
static World *make_first_world(const Parts *parts, const BoardConfig *config, Error *error) {
    const WorldConfig *world_config = game_world_config(parts->game);
    if (config->founding)
        return seed_make_world(config->founding->seed, parts->game, error);
    const Pattern *pattern = config->pattern;
    Rule rule = config->rule ? *config->rule : pattern ? pattern->rule : rule_life();
    if (pattern && !parser_check_game(pattern, &rule, error))
        return NULL;
    World *world = world_create(world_config, &rule, pattern ? pattern->generation : 0);
    if (is_demo(config))
        demo_paint(world);
    if (pattern && !parser_paint_game(pattern, world, world_config)) {
        error_format(error, ERROR_TOO_LARGE,
                     "the pattern does not fit within the memory limit (--max-memory)");
        world_destroy(world);
        return NULL;
    }
    return world;
}

static void await(const Parts *parts, const Command *command) {
    while (command->outcome == OUTCOME_RUNNING) {
        scheduler_collect(parts->scheduler);
        scheduler_work(parts->scheduler);
    }
}

// It goes the way of any `load`, whose task also announces the status.
static bool begin_game(const Parts *parts, const BoardConfig *config, Error *error) {
    World *world = make_first_world(parts, config, error);
    if (!world)
        return false;
    Status status = *game_status(parts->game);
    status.interval_ms = config->interval_ms;
    status.generations_per_tick = 1;
    game_set_status(parts->game, &status);

    Request request = request_make(REQUEST_LOAD);
    Command *command = command_create(&request);
    command->outcome = replace_with_world(parts, command, world, config->start || is_demo(config));
    await(parts, command);

    const Result *result = &command->result;
    bool ok = result->error.code == ERROR_NONE ||
              error_set(error, result->error.code, "cannot begin a game in %s: %s",
                        store_path(parts->store), result->error.message);
    if (result->saved.length)
        log_write(&parts->log, LOG_LEVEL_INFO, "the stored board is kept as the save \"%s\"",
                  result->saved.data);
    if (result->warning.length)
        log_write(&parts->log, LOG_LEVEL_WARNING, "%s", result->warning.data);
    command_destroy(command);
    return ok;
}

// Presets

static bool has_own_settings(const BoardSettings *settings) {
    return settings->budget_cells || settings->protect_colors || settings->max_edit_cells ||
           settings->recent_chat || settings->season_ms;
}

// The flag stays in a host's configuration, and must not undo what an owner has tuned since.
static bool apply_preset(const Parts *parts, Preset preset, Error *error) {
    if (preset == PRESET_NONE || has_own_settings(&game_status(parts->game)->settings))
        return true;
    Request request = request_make(REQUEST_CONFIGURE);
    request.preset = preset;
    Command *command = command_create(&request);
    command->role = ROLE_ADMIN;
    command->outcome = handle_configure(parts, command);
    await(parts, command);
    const Error *refusal = &command->result.error;
    bool ok = refusal->code == ERROR_NONE ||
              error_set(error, refusal->code, "cannot apply --preset: %s", refusal->message);
    command_destroy(command);
    return ok;
}

bool startup_run(const Parts *parts, const BoardConfig *config, bool *was_stored, Error *error) {
    if (!recover(parts, config, error))
        return error_set(error, ERROR_STORAGE, "cannot open %s: %s", store_path(parts->store),
                         error->message);
    store_log_opening(parts->store, &parts->log);
    boundaries_review_arena(parts);
    events_set_store_bytes(parts->events, store_size_bytes(parts->store));

    Status status = *game_status(parts->game);
    if (config->guests != ABSENT && config->guests != status.guests) {
        status.guests = (Role)config->guests;
        game_set_status(parts->game, &status);
        committer_mark_unsynced(parts->committer, true);
    }
    *was_stored = game_world(parts->game) && !config->fresh;
    if (!*was_stored)
        return begin_game(parts, config, error) && apply_preset(parts, config->preset, error) &&
               (!config->founding || (listing_found(parts->listing, config->founding, error) &&
                                      (card_is_of_archive(&config->founding->card) ||
                                       quota_admit_world(parts->quota, error))));
    tick_restart(parts->tick);
    events_send_status(parts->events);
    return apply_preset(parts, config->preset, error);
}
