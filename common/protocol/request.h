// Requests, from JSON text to checked and typed values. docs/protocol.md gives their meanings.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "pattern/pattern.h"
#include "protocol/records.h"

typedef enum RequestType {
#define REQUEST(type, ...) REQUEST_##type,
#include "protocol/requests.def"
#undef REQUEST
    REQUEST_TYPE_COUNT,
    REQUEST_FIRST_INTERNAL = REQUEST_FILE_SEASON,
} RequestType;

// What the room and the board's queue need to know of a request, whatever it does.
typedef enum RequestTrait {
    IN_ROOM = 1 << 0,  // the room answers it, rather than the board
    CHANGES = 1 << 1,  // it changes the board, or waits for those that do
    IS_EDIT = 1 << 2,  // it changes cells, as its player
    REVEALS = 1 << 3,  // its ack shows the board, so its sender's role is checked again then
    LOGGED = 1 << 4,   // the log says who did it
    RETRACTS = 1 << 5, // it changes its player's own edits in the past, and sets no line aside

    // Order. Otherwise one connection's requests take effect in the order sent.
    PASSES = 1 << 6,             // it may pass those that only read or that await long work
    OVERTAKES_NONE = 1 << 7,     // it waits for every earlier change, from any connection
    MODERATES = 1 << 8,          // it changes who may do what
    FOLLOWS_MODERATION = 1 << 9, // it waits for its connection's requests that do
    STOPPABLE = 1 << 10,         // it may be long, and is cut short by a later one that INTERRUPTS
    INTERRUPTS = 1 << 11,        // it cuts the earlier STOPPABLE ones short
    PREEMPTS = 1 << 12, // it cancels others' retractions, rather than wait for their replays

    // While edits wait for their commit, a request with neither of these waits too.
    JOINS_BATCH = 1 << 13, // it is handled, and answered after the commit
    ENDS_BATCH = 1 << 14,  // the edits are committed first

    AT_SITE = 1 << 15, // once the room or the board has done its part, the site answers it
    // A board that is at its quota refuses these.
    TAKES_DISK = 1 << 16,
    TAKES_TIME = 1 << 17,

    WITHDRAWS = 1 << 18,      // its connection's pastes that wait for a generation
    FOR_MODERATORS = 1 << 19, // they may send it, whatever their role
} RequestTrait;

// In one message. It is more than any message of 1 MiB can have.
#define REQUEST_MAX_VALUES 600000

// The value of a number, flag or choice that the request left out and that has no default.
#define ABSENT INT64_MIN

typedef struct PointList {
    Point *items;
    uint8_t *states; // of each, or NULL
    size_t count;
} PointList;

typedef struct NameList {
    char (*items)[BOARD_NAME_SIZE];
    size_t count;
} NameList;

typedef enum BoardOrder {
    ORDER_ONLINE,
    ORDER_POPULATION,
    ORDER_USED,
    ORDER_CREATED,
    ORDER_SIZE,
    ORDER_NAME,
} BoardOrder;

enum {
    MIN_PICTURE_SIZE = 16,
    MAX_PICTURE_SIZE = 2048,
};

typedef enum Encoding {
    ENCODING_CELLS,
    ENCODING_PACKED,
} Encoding;

typedef enum Preset {
    PRESET_NONE,
    PRESET_PUBLIC,
} Preset;

// By preset, and then NULL.
extern const char *const PRESET_NAMES[];

// What a `withdraw` gives up.
typedef enum Withdrawal {
    WITHDRAW_PASTE,
    WITHDRAW_TIMELAPSE,
} Withdrawal;

typedef struct Cursor {
    bool given;
    bool shown;
    double x, y;
} Cursor;

// Fields have the protocol's names, and only those of the request's type mean anything. Each has
// been checked by itself, and defaults are filled in. The request owns what it points to; a pointer
// is NULL where the field was left out.
typedef struct Request {
    RequestType type;
    char *id; // as JSON text

    Point at;     // x, y
    Rect area;    // x, y, w, h; RECT_EVERYWHERE if optional and left out
    Point offset; // dx, dy
    PointList alive, dead, dying;
    Buffer pattern; // decoded, if it came as base64
    Rule *rule;
    IdList players, seqs;
    Cursor cursor;
    Rect view;
    char *token, *key, *name, *label, *text, *title, *board, *season_save;
    NameList names;

    int64_t if_generation, generation, generations, seq, since, before, limit;
    int64_t at_generation, period;
    int64_t interval_ms, generations_per_tick, density, color, level, frame, size;
    int64_t budget_cells, budget_refill_ms, max_edit_cells, recent_chat, season_ms, season;
    int64_t from, to, frames, frame_ms, line;
    int64_t player, invite, lock, first; // `first` is `offset` in a list
    // Flags: 0 or 1.
    int64_t paced, presence, chat, address, revert, copy, preview, live, outline;
    int64_t listed, is_template, pictures, sandbox, states, film, settle;
    int64_t wall, moderator, protect_colors;

    int64_t preset;                       // a Preset
    int64_t kind;                         // a Withdrawal
    int64_t sort;                         // a BoardOrder
    int64_t encoding;                     // an Encoding
    int64_t format;                       // a PatternFormat
    int64_t role, guests, timelapse_role; // each a Role
} Request;

// A request of this type with its optional fields left out.
Request request_make(RequestType type);

// Parses one message from someone with `role`; `text` is followed by a zero byte. Even on failure
// the request has its id, if that could be read, and must be freed. Use it on one thread only:
// cJSON keeps a global error record.
bool request_parse(const char *text, size_t length, Role role, bool is_moderator, Request *request,
                   Error *error);
void request_free(Request *request);

// Whether a flag was given, and is true.
static inline bool flag_is_set(int64_t flag) {
    return flag == true;
}

// Appends the request for a log, as in `kick player=7`, without its secrets or cells.
void request_describe(const Request *request, Buffer *text);

// Whether it has any of these RequestTraits.
bool request_has(const Request *request, unsigned traits);
// The memory that its patterns and lists take.
size_t request_size_bytes(const Request *request);

const char *request_name(RequestType type);
// The lowest role that may ask for it.
Role request_role(RequestType type);
bool request_is_allowed(RequestType type, Role role, bool is_moderator);
// What it counts for against the connection's request rate.
double request_cost(RequestType type);
