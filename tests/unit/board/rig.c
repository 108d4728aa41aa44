// Running a board under test.
#include "rig.h"

#include "base/memory.h"
#include "board/state.h"

#include <stdio.h>
#include <stdlib.h>

// A board that takes more turns than this over anything is stuck.
#define MAX_TURNS 1000000

static int64_t read_now(void *context) {
    Rig *rig = context;
    if (rig->readings_per_second && ++rig->readings % rig->readings_per_second == 0)
        rig->now_ns += SECOND_NS;
    return rig->now_ns;
}

static int64_t read_wall(void *context) {
    const Rig *rig = context;
    return INT64_C(1700000000000) + rig->now_ns / MILLISECOND_NS;
}

Rig *rig_create(void) {
    Rig *rig = memory_alloc(sizeof *rig);
    rig->folder = folder_create();
    rig->now_ns = 10 * SECOND_NS;
    rig->config = (BoardConfig){
        .folder = rig->folder.path,
        .clock = {read_now, read_wall, rig},
        .max_memory_bytes = GIB,
        .max_history_bytes = GIB,
        .guests = ABSENT,
        .interval_ms = 250,
    };
    return rig;
}

void rig_destroy(Rig *rig) {
    if (rig->board)
        rig_close(rig);
    folder_remove(&rig->folder);
    free(rig);
}

static void take_event(Rig *rig, Event *event) {
    if (event->kind == EVENT_STATUS) {
        rig->status = *event->status;
        rig->status_count++;
    } else if (event->kind == EVENT_FRAME) {
        frame_destroy(rig->frame);
        rig->frame = event->frame;
        event->frame = NULL;
    } else if (event->kind == EVENT_PROGRESS) {
        assert_in_range(event->progress.done, 0, event->progress.total);
        rig->progress_count++;
        rig->progress_done = event->progress.done;
    } else {
        rig->replies = memory_reserve(rig->replies, &rig->reply_capacity, rig->reply_count + 1,
                                      sizeof(Command *));
        rig->replies[rig->reply_count++] = event->command;
        event->command = NULL;
    }
}

static void take_events(Rig *rig) {
    for (Event *event = board_take_events(rig->board), *next; event; event = next) {
        next = event->next;
        take_event(rig, event);
        event_destroy(event);
    }
}

Rig *rig_open(Rig *rig) {
    Error error;
    rig->board = board_open(&rig->config, &error);
    if (!rig->board)
        fail_msg("%s", error.message);
    rig->status_count = 0;
    take_events(rig);
    assert_int_equal(rig->status_count, 1);
    return rig;
}

Error rig_fail_to_open(Rig *rig) {
    Error error;
    assert_null(board_open(&rig->config, &error));
    return error;
}

void rig_close(Rig *rig) {
    board_close(rig->board);
    for (size_t i = 0; i < rig->reply_count; i++)
        command_destroy(rig->replies[i]);
    free(rig->replies);
    frame_destroy(rig->frame);
    rig->board = NULL;
    rig->frame = NULL;
    rig->replies = NULL;
    rig->reply_count = rig->reply_capacity = 0;
}

void rig_restart(Rig *rig) {
    rig_close(rig);
    rig_open(rig);
}

void rig_crash(Rig *rig) {
    Folder remains = folder_copy(&rig->folder);
    rig_close(rig);
    folder_remove(&rig->folder);
    rig->folder = remains;
    rig_open(rig);
}

static Request parse_request(const char *text) {
    Buffer json = {0};
    int type_length = (int)strcspn(text, ",");
    buffer_printf(&json, "{'id':1,'type':'%.*s'%s}", type_length, text, text + type_length);
    for (char *quote = json.data; (quote = strchr(quote, '\''));)
        *quote = '"';
    Request request;
    Error error;
    if (!request_parse(json.data, json.length, ROLE_ADMIN, &request, &error))
        fail_msg("%.200s: %s", json.data, error.message);
    buffer_free(&json);
    return request;
}

Command *rig_make_command(Who who, const char *text) {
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
    return command;
}

__attribute__((format(printf, 3, 0))) static Command *send_list(Rig *rig, Who who,
                                                                const char *format, va_list list) {
    char *text = NULL;
    assert_true(vasprintf(&text, format, list) > 0);
    Command *command = rig_make_command(who, text);
    free(text);
    board_submit(rig->board, command);
    return command;
}

#define SEND_ARGUMENTS(command)                                                                    \
    va_list list;                                                                                  \
    va_start(list, format);                                                                        \
    (command) = send_list(rig, who, format, list);                                                 \
    va_end(list)

Command *rig_send(Rig *rig, Who who, const char *format, ...) {
    Command *command;
    SEND_ARGUMENTS(command);
    return command;
}

const Reply *rig_ask(Rig *rig, Who who, const char *format, ...) {
    Command *command;
    SEND_ARGUMENTS(command);
    return rig_wait(rig, command);
}

const Reply *rig_do(Rig *rig, Who who, const char *format, ...) {
    Command *command;
    SEND_ARGUMENTS(command);
    const Reply *reply = rig_wait(rig, command);
    if (reply->error.code != ERROR_NONE)
        fail_msg("%s: %s", format, reply->error.message);
    return reply;
}

int64_t rig_turn(Rig *rig) {
    int64_t due_ns = board_work(rig->board);
    take_events(rig);
    return due_ns;
}

void rig_turns(Rig *rig, int count) {
    for (int i = 0; i < count; i++)
        rig_turn(rig);
}

bool rig_has_reply(const Rig *rig, const Command *command) {
    for (size_t i = rig->reply_count; i-- > 0;)
        if (rig->replies[i] == command)
            return true;
    return false;
}

const Reply *rig_wait(Rig *rig, const Command *command) {
    int64_t due_ns = 0;
    for (int turns = 0; !rig_has_reply(rig, command); turns++) {
        if (due_ns == NEVER_NS || turns == MAX_TURNS)
            fail_msg("no reply to %s", request_name(command->request.type));
        rig->now_ns = number_max(rig->now_ns, due_ns);
        due_ns = rig_turn(rig);
    }
    return &command->reply;
}

void rig_settle(Rig *rig) {
    rig_pass(rig, 0);
}

void rig_pass(Rig *rig, int64_t duration_ns) {
    int64_t until_ns = rig->now_ns + duration_ns;
    for (int turns = 0;; turns++) {
        assert_int_not_equal(turns, MAX_TURNS);
        int64_t due_ns = rig_turn(rig);
        if (due_ns > number_max(until_ns, rig->now_ns))
            break;
        rig->now_ns = number_max(rig->now_ns, due_ns);
    }
    rig->now_ns = number_max(rig->now_ns, until_ns);
}

static void count_player(void *context, const Player *player) {
    People *people = context;
    if (people->player_count++ == 0)
        people->first_player = *player;
    people->last_player = *player;
}

static void count_ban(void *context, const Ban *ban) {
    People *people = context;
    people->ban_count++;
    people->ban = *ban;
}

static void count_invite(void *context, const Invite *invite) {
    People *people = context;
    people->invite_count++;
    people->invite = *invite;
}

People rig_people(Rig *rig) {
    People people = {0};
    Error error;
    assert_true(board_read_roster(
        rig->board, &(Roster){count_player, count_ban, count_invite, &people}, &error));
    return people;
}

World *rig_world(const Rig *rig) {
    return rig->board->world;
}

int64_t rig_generation(const Rig *rig) {
    return world_generation(rig_world(rig));
}

int64_t rig_population(const Rig *rig) {
    return world_population(rig_world(rig));
}

int rig_cell(const Rig *rig, int64_t x, int64_t y) {
    return world_get(rig_world(rig), (Point){x, y});
}

uint64_t hash_cells(World *world) {
    ChunkList chunks = {0};
    chunk_list_find(&chunks, world, RECT_EVERYWHERE, SIZE_MAX);
    chunk_list_merge(&chunks);
    uint64_t hash = 0;
    for (size_t i = 0; i < chunks.count; i++) {
        Point position = chunks.positions[i];
        Chunk chunk;
        world_read_chunk(world, 0, position, &chunk);
        hash = random_mix(random_mix(hash + (uint64_t)position.x) + (uint64_t)position.y);
        for (int y = 0; y < CHUNK_SIDE; y++) {
            hash = random_mix(hash + 1 + chunk.alive.rows[y]);
            for (int bit = 0; bit < COLOR_BITS; bit++)
                hash = random_mix(hash + chunk_plane_row(&chunk, bit, y));
        }
    }
    chunk_list_free(&chunks);
    return hash;
}
