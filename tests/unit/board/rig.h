// A board under test: run without threads on a clock of the test's own, and asked in JSON.
#pragma once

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

#define GLIDER "bo$2bo$3o!"
// A step that no test has time for, on a board that does not settle.
#define ENDLESS_STEP "step,'generations':1000000000000"

typedef struct Rig {
    BoardConfig config; // may be changed before opening
    Folder folder;
    Disk *disk;
    Board *board;
    int64_t now_ns;
    int64_t readings_per_second; // if not 0, the clock jumps a second at each so many readings
    int64_t readings;

    // What the events have told.
    Status status;
    int status_count;
    Frame *frame; // the newest
    int64_t progress_count, progress_done;
    Command **replies; // in order; they last until the board is closed
    size_t reply_count, reply_capacity;
} Rig;

// Not yet open, with generous limits, no rates, and a folder of its own.
Rig *rig_create(void);
// Closes it if need be, and removes the folder.
void rig_destroy(Rig *rig);
Rig *rig_open(Rig *rig);
void rig_close(Rig *rig);
void rig_restart(Rig *rig);
// Carries on from what a kill would have left.
void rig_crash(Rig *rig);
// The message with which the board refuses to open.
Error rig_fail_to_open(Rig *rig);

// A test that is given a rig that is not yet open, on a fresh Disk.
#define RIG_TEST(name)                                                                             \
    static void name##_with(Rig *rig);                                                             \
    TEST(name) {                                                                                   \
        Disk *disk = disk_install();                                                               \
        Rig *rig = rig_create();                                                                   \
        rig->disk = disk;                                                                          \
        name##_with(rig);                                                                          \
        rig_destroy(rig);                                                                          \
    }                                                                                              \
    static void name##_with(Rig *rig)

// Requests are JSON with ' for ", less the braces, and with the type first: "toggle,'x':1,'y':2".
Command *rig_make_command(Who who, const char *text);
#define RIG_FORMAT __attribute__((format(printf, 3, 4)))
Command *rig_send(Rig *rig, Who who, const char *format, ...) RIG_FORMAT;
// These two also wait for the reply. The first demands an ack.
const Reply *rig_do(Rig *rig, Who who, const char *format, ...) RIG_FORMAT;
const Reply *rig_ask(Rig *rig, Who who, const char *format, ...) RIG_FORMAT;

#define assert_refused(reply, expected_code, part)                                                 \
    do {                                                                                           \
        const Error *refusal = &(reply)->error;                                                    \
        assert_string_equal(error_code_name(refusal->code), error_code_name(expected_code));       \
        assert_contains(refusal->message, part);                                                   \
    } while (0)

// One board_work(), whose events it takes. Returns when the next is due.
int64_t rig_turn(Rig *rig);
void rig_turns(Rig *rig, int count);
bool rig_has_reply(const Rig *rig, const Command *command);
// Works until the reply comes, moving the clock on whenever the board waits for it.
const Reply *rig_wait(Rig *rig, const Command *command);
// Works until nothing is due now.
void rig_settle(Rig *rig);
// Works through that much time, doing everything punctually.
void rig_pass(Rig *rig, int64_t duration_ns);

// The roster in brief.
typedef struct People {
    size_t player_count, ban_count, invite_count;
    Player first_player, last_player;
    Ban ban; // the last
    Invite invite;
} People;

People rig_people(Rig *rig);

// The board's own, to look at.
World *rig_world(const Rig *rig);
int64_t rig_generation(const Rig *rig);
int64_t rig_population(const Rig *rig);
int rig_cell(const Rig *rig, int64_t x, int64_t y);
// A hash of the cells and their colours.
uint64_t hash_cells(World *world);
