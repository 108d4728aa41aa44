// The table of requests, and the words that its rows in requests.def are written in.
#include "protocol/request_table.h"

#include "life/world.h"

enum {
    MAX_TOKEN_CHARACTERS = 1024,
    MAX_PREVIEW_GENERATIONS = 1000,
    MAX_FILMED_GENERATIONS = 240,
    MAX_PERIOD = 4096,
    MAX_INTERVAL_MS = 60000,
    MAX_REVERTED = 10000, // players, and single edits
    MAX_NAMED_BOARDS = 100,
    MAX_PAINTED_SIZE = 1024,
    MAX_TIMELAPSE_FRAMES = 600,
    MIN_SEASON_MS = 1000,
    MAX_COUNTED_CELLS = 1000000000, // of a budget, or of the largest edit
};

#define DAY_MS INT64_C(86400000)

// The usual sets of traits.
enum {
    LIGHT = PASSES | JOINS_BATCH,
    EDIT = CHANGES | JOINS_BATCH | IS_EDIT,
    ACT = CHANGES | ENDS_BATCH | LOGGED,
    PAINT = EDIT | TAKES_DISK,
    LONG_ACT = ACT | TAKES_DISK | TAKES_TIME,
    STUDY = REVEALS | TAKES_TIME,
    RETRACTION = CHANGES | ENDS_BATCH | RETRACTS | TAKES_TIME,
    MODERATION = MODERATES | PASSES | ENDS_BATCH | LOGGED,
    AFTER_MODERATION = IN_ROOM | FOLLOWS_MODERATION | LIGHT,
    SPEECH = IN_ROOM | FOLLOWS_MODERATION | PASSES | ENDS_BATCH,
};

const char *const PRESET_NAMES[] = {"none", "public", NULL};

static const char *const WITHDRAWALS[] = {"paste", "timelapse", NULL};
static const char *const ENCODINGS[] = {"cells", "packed", NULL};
static const char *const ORDERS[] = {"online", "population", "used", "created",
                                     "size",   "name",       NULL};

static bool check_pan(const Request *request, Error *error) {
    return request->encoding == ENCODING_PACKED ||
           !(request->level || request->paced || request->presence || request->states) ||
           error_set(error, ERROR_BAD_REQUEST,
                     "level, paced, presence and states need the packed encoding");
}

static bool check_rewind(const Request *request, Error *error) {
    return (request->generation == ABSENT) != (request->seq == ABSENT) ||
           error_set(error, ERROR_BAD_REQUEST, "rewind needs either generation or seq");
}

static bool check_peek(const Request *request, Error *error) {
    return (request->generation != ABSENT) + (request->seq != ABSENT) + !!request->name == 1 ||
           error_set(error, ERROR_BAD_REQUEST, "peek needs one of generation, seq and name");
}

static bool check_own_edits(const Request *request, Error *error) {
    return !request->seqs.items || (request->seqs.count && request->seq == ABSENT) ||
           error_set(error, ERROR_BAD_REQUEST, "give seq, or a list of one or more in seqs");
}

static bool check_revert(const Request *request, Error *error) {
    return request->players.count || request->seqs.count ||
           error_set(error, ERROR_BAD_REQUEST, "players or seqs must list one or more ids");
}

static bool check_invite(const Request *request, Error *error) {
    return request->role != ROLE_NONE ||
           error_set(error, ERROR_BAD_REQUEST, "an invite's role must be viewer or above");
}

static bool check_area(const Request *request, Error *error) {
    return !rect_is_empty(request->area) ||
           error_set(error, ERROR_BAD_REQUEST, "w and h must be at least 1");
}

static bool check_parse(const Request *request, Error *error) {
    return !flag_is_set(request->film) ||
           (request->generations > 0 && request->generations <= MAX_FILMED_GENERATIONS) ||
           error_set(error, ERROR_OUT_OF_RANGE, "a film needs generations, from 1 to %d",
                     MAX_FILMED_GENERATIONS);
}

static bool check_timing(const Request *request, Error *error) {
    return request->period == ABSENT || request->at_generation != ABSENT ||
           error_set(error, ERROR_BAD_REQUEST, "period needs at_generation");
}

static bool check_subject(const Request *request, Error *error) {
    int given = (request->pattern.data != NULL) + !rect_equal(request->area, RECT_EVERYWHERE) +
                request->cursor.shown;
    return (given <= 1 ||
            error_set(error, ERROR_BAD_REQUEST, "give only one of pattern, a rectangle and at")) &&
           check_area(request, error);
}

static bool check_chat_removal(const Request *request, Error *error) {
    return (request->line == ABSENT) != (request->player == ABSENT) ||
           error_set(error, ERROR_BAD_REQUEST, "remove_chat needs either line or player");
}

static bool check_settings(const Request *request, Error *error) {
    if (request->season_ms > 0 && request->season_ms < MIN_SEASON_MS)
        return error_set(error, ERROR_OUT_OF_RANGE, "season_ms must be 0, or at least %d",
                         MIN_SEASON_MS);
    return request->timelapse_role == ABSENT ||
           (request->timelapse_role >= ROLE_VIEWER && request->timelapse_role <= ROLE_OWNER) ||
           error_set(error, ERROR_BAD_REQUEST,
                     "timelapse_role must be viewer, editor, operator or owner");
}

static bool check_timelapse(const Request *request, Error *error) {
    return (request->to == ABSENT || request->from <= request->to ||
            error_set(error, ERROR_BAD_REQUEST, "from must not be later than to")) &&
           check_area(request, error);
}

static bool check_creation(const Request *request, Error *error) {
    if (request->copy && request->pattern.data)
        return error_set(error, ERROR_BAD_REQUEST, "give pattern or copy, not both");
    return request->copy ? check_area(request, error)
                         : rect_equal(request->area, RECT_EVERYWHERE) ||
                               error_set(error, ERROR_BAD_REQUEST, "a rectangle needs copy: true");
}

// clang-format off
#define REQUIRED       .required = true
#define OPTIONAL       .required = false
#define DEFAULT(value) .has_default = true, .default_value = (value)

#define FIELD(key, member, type, ...) \
    {.name = (key), .kind = (type), .offset = offsetof(Request, member), __VA_ARGS__}
#define NAMED(member, type, ...) FIELD(#member, member, type, __VA_ARGS__)

#define INTEGER(member, low, high, need) NAMED(member, FIELD_INTEGER, .min = (low), .max = (high), need)
#define SECRET(member, low, high, need)  NAMED(member, FIELD_SECRET, .min = (low), .max = (high), need)
#define COUNT(member, low, need)     NAMED(member, FIELD_INTEGER, .min = (low), .max = LARGEST_WHOLE_NUMBER, need)
#define WITHIN(key, member, limit)   FIELD(key, member, FIELD_INTEGER, .min = -(limit), .max = (limit), REQUIRED)
#define FLAG(member, need)           NAMED(member, FIELD_FLAG, need)
#define NAME(member, need)           NAMED(member, FIELD_NAME, .max = NAME_MAX_CHARACTERS, need)
#define CHOICE(member, names, need)  NAMED(member, FIELD_CHOICE, .choices = (names), need)
#define IDS(member, most, need)      NAMED(member, FIELD_IDS, .max = (most), need)
#define RECTANGLE(need)              NAMED(area, FIELD_RECTANGLE, need)
#define VIEWPORT                     NAMED(area, FIELD_RECTANGLE, REQUIRED, .zero_width_suffices = true)
#define PATTERN                      NAMED(pattern, FIELD_PATTERN, REQUIRED)
#define POINT                        WITHIN("x", at.x, REQUEST_COORDINATE_LIMIT), \
                                     WITHIN("y", at.y, REQUEST_COORDINATE_LIMIT)
#define OFFSET                       WITHIN("dx", offset.x, 2 * REQUEST_COORDINATE_LIMIT), \
                                     WITHIN("dy", offset.y, 2 * REQUEST_COORDINATE_LIMIT)
#define PICTURE                      RECTANGLE(OPTIONAL), \
                                     INTEGER(size, MIN_PICTURE_SIZE, MAX_PICTURE_SIZE, OPTIONAL)
#define BOARD(member)                NAMED(member, FIELD_BOARD, .max = BOARD_NAME_MAX_CHARACTERS, OPTIONAL)
#define TITLE                        NAMED(title, FIELD_TITLE, .max = NAME_MAX_CHARACTERS, OPTIONAL)
#define LISTING(order)               CHOICE(sort, ORDERS, DEFAULT(order)), FLAG(pictures, DEFAULT(false)), \
                                     FIELD("offset", first, FIELD_INTEGER, .max = LARGEST_WHOLE_NUMBER, DEFAULT(0)), \
                                     INTEGER(limit, 0, MAX_LISTED_BOARDS, DEFAULT(MAX_LISTED_BOARDS))
#define IF_GENERATION                COUNT(if_generation, 0, OPTIONAL)
#define TIMING                       COUNT(at_generation, 0, OPTIONAL), INTEGER(period, 1, MAX_PERIOD, OPTIONAL)
#define NO_FIELDS                    {{0}}

#define REQUEST(type, word, least_role, price, its_traits, ...) \
    [REQUEST_##type] = {(word), (least_role), (price), (its_traits), .fields = __VA_ARGS__},
// clang-format on

static const RequestRow ROWS[REQUEST_TYPE_COUNT] = {
#include "protocol/requests.def"
};

const RequestRow *request_table_row(RequestType type) {
    return &ROWS[type];
}
