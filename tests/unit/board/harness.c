// Running a board under test.
#include "harness.h"

#include "base/memory.h"
#include "system/limits.h"
#include "unit/life/scene.h"

#include <stdio.h>
#include <stdlib.h>

// A board that takes more turns than this over anything is stuck.
#define MAX_TURNS 1000000

static int64_t read_now(void *context) {
    Harness *harness = context;
    if (harness->readings_per_second && ++harness->readings % harness->readings_per_second == 0)
        harness->now_ns += SECOND_NS;
    return harness->now_ns;
}

static int64_t read_wall(void *context) {
    const Harness *harness = context;
    return INT64_C(1700000000000) + harness->now_ns / MILLISECOND_NS;
}

Harness *harness_create(void) {
    Harness *harness = memory_alloc(sizeof *harness);
    harness->folder = folder_create();
    harness->now_ns = 10 * SECOND_NS;
    harness->config = (BoardConfig){
        .folder = harness->folder.text,
        .clock = {read_now, read_wall, harness},
        .max_memory_bytes = GIB,
        .max_history_bytes = GIB,
        .guests = ABSENT,
        .interval_ms = 250,
    };
    return harness;
}

void harness_destroy(Harness *harness) {
    if (harness->board)
        harness_close(harness);
    limiter_destroy(harness->config.limiter);
    folder_remove(&harness->folder);
    free(harness);
}

People harness_people(const Harness *harness) {
    const Roster *roster = &harness->roster;
    People people = {.player_count = roster->player_count};
    const Ban *bans = access_list_bans(roster->access, &people.ban_count);
    const Invite *invites = access_list_invites(roster->access, &people.invite_count);
    if (people.player_count) {
        people.first_player = roster->players[0];
        people.last_player = roster->players[people.player_count - 1];
    }
    if (people.ban_count)
        people.ban = bans[people.ban_count - 1];
    if (people.invite_count)
        people.invite = invites[people.invite_count - 1];
    return people;
}

static void take_event(Harness *harness, Event *event) {
    event->stats.max_late_ns = number_max(event->stats.max_late_ns, harness->stats.max_late_ns);
    harness->stats = event->stats;
    if (event->kind == EVENT_ROSTER) {
        harness->roster = event->roster;
        event->roster = (Roster){0};
    } else if (event->kind == EVENT_STATUS) {
        harness->status = *event->status;
        harness->status_count++;
    } else if (event->kind == EVENT_REPLACED) {
        harness->replaced = *event->replaced;
    } else if (event->kind == EVENT_FRAME) {
        channel_finish_frame(harness->channel, event->frame->number);
        frame_destroy(harness->frame);
        harness->frame = event->frame;
        event->frame = NULL;
    } else if (event->kind == EVENT_PROGRESS) {
        assert_in_range(event->progress.done, 0, event->progress.total);
        harness->progress_count++;
        harness->progress_done = event->progress.done;
    } else if (event->kind == EVENT_REPLY) {
        harness->replies = memory_reserve(harness->replies, &harness->reply_capacity,
                                          harness->reply_count + 1, sizeof(Command *));
        harness->replies[harness->reply_count++] = event->command;
        event->command = NULL;
    }
}

static void take_events(Harness *harness) {
    for (Event *event; (event = channel_take_event(harness->channel)); event_destroy(event))
        take_event(harness, event);
}

bool harness_try_open(Harness *harness, Error *error) {
    BoardConfig *config = &harness->config;
    limiter_destroy(config->limiter);
    config->limiter = limiter_create(&(LimiterConfig){
        .clock = config->clock,
        .cell_rate = harness->cell_rate,
        .max_memory_bytes = config->max_memory_bytes,
        .max_history_bytes = config->max_history_bytes,
    });
    harness->channel = channel_create();
    harness->board = board_open(config, harness->channel, error);
    if (!harness->board) {
        channel_destroy(harness->channel);
        return false;
    }
    harness->status_count = 0;
    take_events(harness);
    assert_int_equal(harness->status_count, 1);
    return true;
}

Harness *harness_open(Harness *harness) {
    Error error;
    if (!harness_try_open(harness, &error))
        fail_msg("%s", error.message);
    return harness;
}

Harness *harness_open_on_tiles(Harness *harness) {
    Rule rule;
    assert_true(rule_parse("B3/S23" ON_TILES, &rule, &(Error){0}));
    harness->config.rule = &rule;
    harness_open(harness);
    harness->config.rule = NULL;
    return harness;
}

Error harness_fail_to_open(Harness *harness) {
    Error error;
    assert_false(harness_try_open(harness, &error));
    return error;
}

void harness_close(Harness *harness) {
    board_close(harness->board);
    channel_destroy(harness->channel);
    for (size_t i = 0; i < harness->reply_count; i++)
        command_destroy(harness->replies[i]);
    free(harness->replies);
    free(harness->roster.players);
    access_list_destroy(harness->roster.access);
    frame_destroy(harness->frame);
    harness->board = NULL;
    harness->frame = NULL;
    harness->replies = NULL;
    harness->reply_count = harness->reply_capacity = 0;
}

void harness_restart(Harness *harness) {
    harness_close(harness);
    harness_open(harness);
}

void harness_crash(Harness *harness) {
    Path remains = folder_copy(&harness->folder);
    harness_close(harness);
    folder_remove(&harness->folder);
    harness->folder = remains;
    harness_open(harness);
}

static Request parse_request(const char *text) {
    Buffer json = {0};
    int type_length = (int)strcspn(text, ",");
    buffer_printf(&json, "{'id':1,'type':'%.*s'%s}", type_length, text, text + type_length);
    for (char *quote = json.data; (quote = strchr(quote, '\''));)
        *quote = '"';
    Request request;
    Error error;
    if (!request_parse(json.data, json.length, ROLE_ADMIN, false, &request, &error))
        fail_msg("%.200s: %s", json.data, error.message);
    buffer_free(&json);
    return request;
}

Command *harness_make_command(Who who, const char *text) {
    Request request = parse_request(text);
    Command *command = command_create(&request);
    command->connection = who.id;
    command->role = who.role;
    command->view = (View){0, rect_coarsen(command->request.area, CHUNK_SHIFT)};

    int64_t host = who.address ? who.address : 1000 + who.id;
    command->player = (Player){
        .id = who.id,
        .color = (int)((who.id - 1) % 15 + 1),
        .address =
            {{[10] = 0xFF, 0xFF, 10, (uint8_t)(host >> 16), (uint8_t)(host >> 8), (uint8_t)host}},
    };
    snprintf(command->player.name, NAME_SIZE, "player-%d", (int)who.id);
    if (command->request.type == REQUEST_BAN)
        command->subject =
            memory_copy(&(Player){.id = command->request.player, .name = "vandal"}, sizeof(Player));
    return command;
}

__attribute__((format(printf, 3, 0))) static Command *send_list(Harness *harness, Who who,
                                                                const char *format, va_list list) {
    char *text = NULL;
    assert_true(vasprintf(&text, format, list) > 0);
    Command *command = harness_make_command(who, text);
    free(text);
    channel_send_command(harness->channel, command);
    return command;
}

#define SEND_ARGUMENTS(command)                                                                    \
    va_list list;                                                                                  \
    va_start(list, format);                                                                        \
    (command) = send_list(harness, who, format, list);                                             \
    va_end(list)

Command *harness_send(Harness *harness, Who who, const char *format, ...) {
    Command *command;
    SEND_ARGUMENTS(command);
    return command;
}

const Result *harness_ask(Harness *harness, Who who, const char *format, ...) {
    Command *command;
    SEND_ARGUMENTS(command);
    return harness_wait(harness, command);
}

const Result *harness_do(Harness *harness, Who who, const char *format, ...) {
    Command *command;
    SEND_ARGUMENTS(command);
    const Result *reply = harness_wait(harness, command);
    if (reply->error.code != ERROR_NONE)
        fail_msg("%s: %s", format, reply->error.message);
    return reply;
}

int64_t harness_turn(Harness *harness) {
    int64_t due_ns = board_work(harness->board);
    take_events(harness);
    return due_ns;
}

void harness_turns(Harness *harness, int count) {
    for (int i = 0; i < count; i++)
        harness_turn(harness);
}

bool harness_has_reply(const Harness *harness, const Command *command) {
    for (size_t i = harness->reply_count; i-- > 0;)
        if (harness->replies[i] == command)
            return true;
    return false;
}

const Result *harness_wait(Harness *harness, const Command *command) {
    int64_t due_ns = 0;
    for (int turns = 0; !harness_has_reply(harness, command); turns++) {
        if (due_ns == NEVER_NS || turns == MAX_TURNS)
            fail_msg("no reply to %s", request_name(command->request.type));
        harness->now_ns = number_max(harness->now_ns, due_ns);
        due_ns = harness_turn(harness);
    }
    return &command->result;
}

void harness_settle(Harness *harness) {
    harness_pass(harness, 0);
}

void harness_pass(Harness *harness, int64_t duration_ns) {
    int64_t until_ns = harness->now_ns + duration_ns;
    for (int turns = 0;; turns++) {
        assert_int_not_equal(turns, MAX_TURNS);
        int64_t due_ns = harness_turn(harness);
        if (due_ns > number_max(until_ns, harness->now_ns))
            break;
        harness->now_ns = number_max(harness->now_ns, due_ns);
    }
    harness->now_ns = number_max(harness->now_ns, until_ns);
}

World *harness_world(const Harness *harness) {
    return board_world(harness->board);
}

int64_t harness_generation(const Harness *harness) {
    return world_generation(harness_world(harness));
}

int64_t harness_population(const Harness *harness) {
    return world_population(harness_world(harness));
}

int harness_cell(const Harness *harness, int64_t x, int64_t y) {
    return world_get(harness_world(harness), (Point){x, y});
}

uint64_t harness_hash(const Harness *harness) {
    return scene_hash(harness_world(harness));
}
