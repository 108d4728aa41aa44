// The table of requests: each one's name, role, cost and fields.
#include "protocol/request_table.h"

#include "life/world.h"

enum {
    MAX_TOKEN_CHARACTERS = 1024,
    MAX_PREVIEW_GENERATIONS = 1000,
    MAX_INTERVAL_MS = 60000,
    MAX_GENERATIONS_PER_TICK = 1000000,
    MAX_REVERTED_PLAYERS = 10000,
    MAX_LISTED_EDITS = 1000,
};

static const char *const ENCODINGS[] = {"cells", "packed", NULL};

// clang-format off
#define REQUIRED       .required = true
#define OPTIONAL       .required = false
#define DEFAULT(value) .has_default = true, .default_value = (value)

#define FIELD(key, member, type, ...) \
    {.name = (key), .kind = (type), .offset = offsetof(Request, member), __VA_ARGS__}
#define NAMED(member, type, ...) FIELD(#member, member, type, __VA_ARGS__)

#define INTEGER(member, low, high, need) NAMED(member, FIELD_INTEGER, .min = (low), .max = (high), need)
#define COUNT(member, low, need)  NAMED(member, FIELD_INTEGER, .min = (low), .max = LARGEST_WHOLE_NUMBER, need)
#define WITHIN(key, member, limit) FIELD(key, member, FIELD_INTEGER, .min = -(limit), .max = (limit), REQUIRED)
#define FLAG(member, need)        NAMED(member, FIELD_FLAG, need)
#define NAME(member, need)        NAMED(member, FIELD_NAME, .max = NAME_MAX_CHARACTERS, need)
#define ROLE(member, need)        NAMED(member, FIELD_CHOICE, .choices = ROLE_NAMES, need)
#define RECTANGLE(need)           NAMED(area, FIELD_RECTANGLE, need)
#define PATTERN                   NAMED(pattern, FIELD_PATTERN, REQUIRED)
#define POINT                     WITHIN("x", at.x, REQUEST_COORDINATE_LIMIT), \
                                  WITHIN("y", at.y, REQUEST_COORDINATE_LIMIT)
#define OFFSET                    WITHIN("dx", offset.x, 2 * REQUEST_COORDINATE_LIMIT), \
                                  WITHIN("dy", offset.y, 2 * REQUEST_COORDINATE_LIMIT)
#define IF_GENERATION             COUNT(if_generation, 0, OPTIONAL)
#define NO_FIELDS                 {{0}}

const RequestRow REQUEST_TABLE[REQUEST_TYPE_COUNT] = {
    [REQUEST_AUTH]     = {"auth",     ROLE_NONE,   1,    {NAMED(token, FIELD_SECRET, .max = MAX_TOKEN_CHARACTERS, REQUIRED)}},

    [REQUEST_HELLO]    = {"hello",    ROLE_VIEWER, 1,    {NAMED(key, FIELD_SECRET, .min = 1, .max = NAME_MAX_CHARACTERS, OPTIONAL),
                                                          NAME(name, OPTIONAL),
                                                          INTEGER(color, 1, COLOR_COUNT - 1, OPTIONAL)}},
    [REQUEST_PAN]      = {"pan",      ROLE_VIEWER, 0.5,  {RECTANGLE(REQUIRED),
                                                          NAMED(encoding, FIELD_CHOICE, .choices = ENCODINGS, DEFAULT(ENCODING_CELLS)),
                                                          INTEGER(level, 0, WORLD_MAX_LEVEL, DEFAULT(0)),
                                                          FLAG(paced, DEFAULT(false)),
                                                          FLAG(presence, DEFAULT(false))}},
    [REQUEST_DRAWN]    = {"drawn",    ROLE_VIEWER, 1,    {COUNT(frame, 0, REQUIRED)}},
    [REQUEST_PRESENCE] = {"presence", ROLE_VIEWER, 0.25, {NAMED(cursor, FIELD_CURSOR, OPTIONAL),
                                                          NAMED(view, FIELD_VIEW, OPTIONAL)}},
    [REQUEST_SYNC]     = {"sync",     ROLE_VIEWER, 1,    NO_FIELDS},
    [REQUEST_PARSE]    = {"parse",    ROLE_VIEWER, 1,    {PATTERN, INTEGER(generations, 0, MAX_PREVIEW_GENERATIONS, DEFAULT(0))}},
    [REQUEST_EXPORT]   = {"export",   ROLE_VIEWER, 1,    {RECTANGLE(OPTIONAL), NAMED(format, FIELD_FORMAT, DEFAULT(FORMAT_RLE))}},
    [REQUEST_OVERVIEW] = {"overview", ROLE_VIEWER, 1,    NO_FIELDS},
    [REQUEST_HISTORY]  = {"history",  ROLE_VIEWER, 1,    NO_FIELDS},

    [REQUEST_TOGGLE]   = {"toggle",   ROLE_EDITOR, 1,    {POINT, IF_GENERATION}},
    [REQUEST_SET]      = {"set",      ROLE_EDITOR, 1,    {NAMED(alive, FIELD_POINTS, OPTIONAL),
                                                          NAMED(dead, FIELD_POINTS, OPTIONAL), IF_GENERATION}},
    [REQUEST_PASTE]    = {"paste",    ROLE_EDITOR, 1,    {PATTERN, POINT, IF_GENERATION}},
    [REQUEST_ERASE]    = {"erase",    ROLE_EDITOR, 1,    {RECTANGLE(REQUIRED), IF_GENERATION}},
    [REQUEST_FILL]     = {"fill",     ROLE_EDITOR, 1,    {RECTANGLE(REQUIRED), INTEGER(density, 1, 100, DEFAULT(50)), IF_GENERATION}},
    [REQUEST_MOVE]     = {"move",     ROLE_EDITOR, 1,    {RECTANGLE(REQUIRED), OFFSET, IF_GENERATION}},
    [REQUEST_UNDO]     = {"undo",     ROLE_EDITOR, 1,    {IF_GENERATION}},
    [REQUEST_REDO]     = {"redo",     ROLE_EDITOR, 1,    {IF_GENERATION}},
    [REQUEST_CHAT]     = {"chat",     ROLE_EDITOR, 1,    {NAMED(text, FIELD_CHAT, .max = CHAT_MAX_CHARACTERS, REQUIRED)}},

    [REQUEST_START]    = {"start",    ROLE_OPERATOR, 1,  NO_FIELDS},
    [REQUEST_STOP]     = {"stop",     ROLE_OPERATOR, 1,  NO_FIELDS},
    [REQUEST_STEP]     = {"step",     ROLE_OPERATOR, 1,  {COUNT(generations, 1, DEFAULT(1))}},
    [REQUEST_SPEED]    = {"speed",    ROLE_OPERATOR, 1,  {INTEGER(interval_ms, 0, MAX_INTERVAL_MS, OPTIONAL),
                                                          INTEGER(generations_per_tick, 1, MAX_GENERATIONS_PER_TICK, OPTIONAL)}},
    [REQUEST_REWIND]   = {"rewind",   ROLE_OPERATOR, 1,  {COUNT(generation, 0, OPTIONAL), COUNT(seq, 0, OPTIONAL)}},
    [REQUEST_SUMMON]   = {"summon",   ROLE_OPERATOR, 1,  {RECTANGLE(REQUIRED)}},

    [REQUEST_CLEAR]    = {"clear",    ROLE_ADMIN,  1,    {NAMED(rule, FIELD_RULE, OPTIONAL)}},
    [REQUEST_LOAD]     = {"load",     ROLE_ADMIN,  1,    {PATTERN}},
    [REQUEST_RULE]     = {"rule",     ROLE_ADMIN,  1,    {NAMED(rule, FIELD_RULE, REQUIRED), IF_GENERATION}},
    [REQUEST_CROP]     = {"crop",     ROLE_ADMIN,  1,    {RECTANGLE(REQUIRED), IF_GENERATION}},
    [REQUEST_REVERT]   = {"revert",   ROLE_ADMIN,  1,    {NAMED(players, FIELD_IDS, .max = MAX_REVERTED_PLAYERS, REQUIRED),
                                                          COUNT(since, 0, OPTIONAL)}},
    [REQUEST_EDITS]    = {"edits",    ROLE_ADMIN,  1,    {RECTANGLE(OPTIONAL), COUNT(player, 1, OPTIONAL), COUNT(before, 0, OPTIONAL),
                                                          INTEGER(limit, 1, MAX_LISTED_EDITS, DEFAULT(100))}},
    [REQUEST_SAVE]     = {"save",     ROLE_ADMIN,  1,    {NAME(name, REQUIRED)}},
    [REQUEST_RESTORE]  = {"restore",  ROLE_ADMIN,  1,    {NAME(name, REQUIRED)}},
    [REQUEST_DELETE_SAVE] = {"delete_save", ROLE_ADMIN, 1, {NAME(name, REQUIRED)}},
    [REQUEST_SAVES]    = {"saves",    ROLE_ADMIN,  1,    NO_FIELDS},
    [REQUEST_ACCESS]   = {"access",   ROLE_ADMIN,  1,    {ROLE(guests, OPTIONAL), FLAG(chat, OPTIONAL)}},
    [REQUEST_PLAYERS]  = {"players",  ROLE_ADMIN,  1,    NO_FIELDS},
    [REQUEST_KICK]     = {"kick",     ROLE_ADMIN,  1,    {COUNT(player, 1, REQUIRED)}},
    [REQUEST_BAN]      = {"ban",      ROLE_ADMIN,  1,    {COUNT(player, 1, REQUIRED), FLAG(address, DEFAULT(false)),
                                                          FLAG(revert, DEFAULT(false))}},
    [REQUEST_UNBAN]    = {"unban",    ROLE_ADMIN,  1,    {COUNT(player, 1, REQUIRED)}},
    [REQUEST_BANS]     = {"bans",     ROLE_ADMIN,  1,    NO_FIELDS},
    [REQUEST_INVITE]   = {"invite",   ROLE_ADMIN,  1,    {ROLE(role, REQUIRED), NAME(label, OPTIONAL)}},
    [REQUEST_INVITES]  = {"invites",  ROLE_ADMIN,  1,    NO_FIELDS},
    [REQUEST_REVOKE]   = {"revoke",   ROLE_ADMIN,  1,    {COUNT(invite, 1, REQUIRED)}},
    [REQUEST_LOCK]     = {"lock",     ROLE_ADMIN,  1,    {RECTANGLE(REQUIRED)}},
    [REQUEST_UNLOCK]   = {"unlock",   ROLE_ADMIN,  1,    {COUNT(lock, 1, REQUIRED)}},
};
// clang-format on
