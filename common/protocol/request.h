// Requests, from JSON text to checked and typed values. docs/protocol.md gives their meanings.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "pattern/pattern.h"
#include "protocol/records.h"

typedef enum RequestType {
    REQUEST_AUTH,
    // Viewers
    REQUEST_HELLO,
    REQUEST_PAN,
    REQUEST_DRAWN,
    REQUEST_PRESENCE,
    REQUEST_SYNC,
    REQUEST_PARSE,
    REQUEST_EXPORT,
    REQUEST_OVERVIEW,
    REQUEST_HISTORY,
    // Editors
    REQUEST_TOGGLE,
    REQUEST_SET,
    REQUEST_PASTE,
    REQUEST_ERASE,
    REQUEST_FILL,
    REQUEST_MOVE,
    REQUEST_UNDO,
    REQUEST_REDO,
    REQUEST_CHAT,
    // Operators
    REQUEST_START,
    REQUEST_STOP,
    REQUEST_STEP,
    REQUEST_SPEED,
    REQUEST_REWIND,
    REQUEST_SUMMON,
    // Admins
    REQUEST_CLEAR,
    REQUEST_LOAD,
    REQUEST_RULE,
    REQUEST_CROP,
    REQUEST_REVERT,
    REQUEST_EDITS,
    REQUEST_SAVE,
    REQUEST_RESTORE,
    REQUEST_DELETE_SAVE,
    REQUEST_SAVES,
    REQUEST_ACCESS,
    REQUEST_PLAYERS,
    REQUEST_KICK,
    REQUEST_BAN,
    REQUEST_UNBAN,
    REQUEST_BANS,
    REQUEST_INVITE,
    REQUEST_INVITES,
    REQUEST_REVOKE,
    REQUEST_LOCK,
    REQUEST_UNLOCK,
    REQUEST_TYPE_COUNT,
} RequestType;

// In one message. It is more than any message of 1 MiB can have.
#define REQUEST_MAX_VALUES 600000

// The value of a number, flag or choice that the request left out and that has no default.
#define ABSENT INT64_MIN

typedef struct PointList {
    Point *items;
    size_t count;
} PointList;

typedef struct IdList {
    int64_t *items;
    size_t count;
} IdList;

typedef enum Encoding {
    ENCODING_CELLS,
    ENCODING_PACKED,
} Encoding;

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
    PointList alive, dead;
    Buffer pattern; // decoded, if it came as base64
    Rule *rule;
    IdList players;
    Cursor cursor;
    Rect view;
    char *token, *key, *name, *label, *text;

    int64_t if_generation, generation, generations, seq, since, before, limit;
    int64_t interval_ms, generations_per_tick, density, color, level, frame;
    int64_t player, invite, lock;
    int64_t paced, presence, chat, address, revert; // flags: 0 or 1
    int64_t encoding;                               // an Encoding
    int64_t format;                                 // a PatternFormat
    int64_t role, guests;                           // each a Role
} Request;

// A request of this type with its optional fields left out.
Request request_make(RequestType type);

// Parses one message from someone with `role`; `text` is followed by a zero byte. Even on failure
// the request has its id, if that could be read, and must be freed. Use it on one thread only:
// cJSON keeps a global error record.
bool request_parse(const char *text, size_t length, Role role, Request *request, Error *error);
void request_free(Request *request);

// Appends the request for a log, as in `kick player=7`, without its secrets or cells.
void request_describe(const Request *request, Buffer *text);

const char *request_name(RequestType type);
// The lowest role that may ask for it.
Role request_role(RequestType type);
// What it counts for against the connection's request rate.
double request_cost(RequestType type);
