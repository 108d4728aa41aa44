// The fields of requests: how each kind is described, checked and read. Private to protocol/.
#pragma once

#include "protocol/request.h"

struct cJSON;

typedef enum FieldKind {
    FIELD_INTEGER,     // int64_t, from `min` to `max`
    FIELD_FLAG,        // int64_t, 0 or 1
    FIELD_CHOICE,      // int64_t, an index into `choices`
    FIELD_NAME,        // char *, short and plain
    FIELD_TITLE,       // the same, but it may be empty
    FIELD_BOARD,       // char *, a board's name
    FIELD_BOARDS,      // NameList
    FIELD_SECRET,      // char *, of at most `max` characters
    FIELD_CHAT,        // char *
    FIELD_RULE,        // Rule *
    FIELD_FORMAT,      // int64_t, a PatternFormat
    FIELD_POINTS,      // PointList
    FIELD_DYING_CELLS, // the same, with states
    FIELD_IDS,         // IdList
    FIELD_CURSOR,      // Cursor
    FIELD_VIEW,        // Rect, from an object
    FIELD_RECTANGLE,   // Rect, from the request's own x, y, w and h
    FIELD_PATTERN,     // Buffer, from pattern or pattern_base64
} FieldKind;

typedef struct Field {
    const char *name;
    FieldKind kind;
    size_t offset; // in Request
    bool required;
    bool zero_width_suffices; // a rectangle: with a `w` of 0, no other field is read
    int64_t min, max;
    bool has_default;
    int64_t default_value;
    const char *const *choices; // ends with NULL
} Field;

// Gives the field the value that it has when it is left out.
void field_reset(const Field *field, Request *request);

// Reads the field from the request's JSON object.
bool field_read(const Field *field, const struct cJSON *object, Request *request, Error *error);

// Appends ` name=value` if the field was given, and is short and no secret.
void field_describe(const Field *field, const Request *request, Buffer *text);
