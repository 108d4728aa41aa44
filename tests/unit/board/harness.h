// A board under test: run without threads on a clock of the test's own, and asked in JSON.
#pragma once

#include "base/memory.h"
#include "board/board.h"
#include "disk.h"
#include "support/test.h"

// Each has one connection with the same number, and that number's colour.
typedef struct Who {
    int64_t id;
    Role role;
    int address; // 0 for one of their own
} Who;

#define ADMIN ((Who){1, ROLE_ADMIN, 0})
#define ANN ((Who){2, ROLE_EDITOR, 0})
#define BOB ((Who){3, ROLE_EDITOR, 0})
#define OPERATOR ((Who){4, ROLE_OPERATOR, 0})

#define GLIDER "bo$2bo$3o!"
#define BLOCK "2o$2o!"
#define GUN                                                                                        \
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$"        \
    "11bo3bo$12b2o!"
// Ends a rule. A plane is never hashed, so stepping on this one takes its time and memory.
#define ON_TILES ":P2000000000,2000000000"
// A step that no test has time for, on a board that does not settle.
#define ENDLESS_STEP "step,'generations':1000000000000"

// The roster in brief, as it was when the board was opened.
typedef struct People {
    size_t player_count, ban_count, invite_count;
    Player first_player, last_player;
    Ban ban; // the last
    Invite invite;
} People;

typedef struct Harness {
    BoardConfig config; // may be changed before opening
    double cell_rate;   // the same
    Path folder;
    Disk *disk;
    Channel *channel;
    Board *board;
    int64_t now_ns;
    int64_t readings_per_second; // if not 0, the clock jumps a second at each so many readings
    int64_t readings;

    // What the events have told.
    Roster roster;
    BoardStats stats; // with the greatest lateness so far
    Status status;
    int status_count;
    Frame *frame;      // the newest
    Replaced replaced; // the newest
    int64_t progress_count, progress_done;
    Command **replies; // in order; they last until the board is closed
    size_t reply_count, reply_capacity;
} Harness;

// Not yet open, with generous limits, no rates, and a folder of its own.
Harness *harness_create(void);
// Closes it if need be, and removes the folder.
void harness_destroy(Harness *harness);
Harness *harness_open(Harness *harness);
// Opens it with Life on such a plane, at the same generation and seq as otherwise.
Harness *harness_open_on_tiles(Harness *harness);
bool harness_try_open(Harness *harness, Error *error);
void harness_close(Harness *harness);
void harness_restart(Harness *harness);
// Carries on from what a kill would have left.
void harness_crash(Harness *harness);
// The message with which the board refuses to open.
Error harness_fail_to_open(Harness *harness);

// Defines a test that is given a harness, not yet open, on a fresh Disk.
#define HARNESS_TEST(name)                                                                         \
    static void name##_with(Harness *harness);                                                     \
    TEST(name) {                                                                                   \
        Disk *disk = disk_install();                                                               \
        Harness *harness = harness_create();                                                       \
        harness->disk = disk;                                                                      \
        name##_with(harness);                                                                      \
        harness_destroy(harness);                                                                  \
    }                                                                                              \
    static void name##_with(Harness *harness)

// Requests are JSON with ' for ", less the braces, and with the type first: "toggle,'x':1,'y':2".
Command *harness_make_command(Who who, const char *text);
#define HARNESS_FORMAT __attribute__((format(printf, 3, 4)))
Command *harness_send(Harness *harness, Who who, const char *format, ...) HARNESS_FORMAT;
// These two also wait for the reply. The first demands an ack.
const Result *harness_do(Harness *harness, Who who, const char *format, ...) HARNESS_FORMAT;
const Result *harness_ask(Harness *harness, Who who, const char *format, ...) HARNESS_FORMAT;

#define assert_refused(reply, expected_code, part)                                                 \
    do {                                                                                           \
        const Error *refusal = &(reply)->error;                                                    \
        assert_string_equal(error_code_name(refusal->code), error_code_name(expected_code));       \
        assert_contains(refusal->message, part);                                                   \
    } while (0)

// One board_work(), whose events it takes. Returns when the next is due.
int64_t harness_turn(Harness *harness);
void harness_turns(Harness *harness, int count);
bool harness_has_reply(const Harness *harness, const Command *command);
// Works until the reply comes, moving the clock on whenever the board waits for it.
const Result *harness_wait(Harness *harness, const Command *command);
// Works until nothing is due now.
void harness_settle(Harness *harness);
// Works through that much time, doing everything punctually.
void harness_pass(Harness *harness, int64_t duration_ns);

People harness_people(const Harness *harness);

// The board's own, to look at.
World *harness_world(const Harness *harness);
int64_t harness_generation(const Harness *harness);
int64_t harness_population(const Harness *harness);
int harness_cell(const Harness *harness, int64_t x, int64_t y);
// The scene_hash() of its cells and their colours.
uint64_t harness_hash(const Harness *harness);
