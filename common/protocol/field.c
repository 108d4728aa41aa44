// The fields of requests: how each kind is checked and read.
#include "protocol/field.h"

#include "base/memory.h"
#include "base/text.h"
#include "protocol/json.h"

#include <cjson/cJSON.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define LONGEST_SIDE (2 * REQUEST_COORDINATE_LIMIT + 1)
#define MAX_DESCRIBED_IDS 20

// A null counts as left out.
static const cJSON *find(const cJSON *object, const char *name) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, name);
    return cJSON_IsNull(item) ? NULL : item;
}

static bool refuse_missing(const char *name, Error *error) {
    return error_set(error, ERROR_BAD_REQUEST, "%s is missing", name);
}

// Numbers

static bool read_integer(const cJSON *item, const char *name, int64_t min, int64_t max,
                         int64_t *value, Error *error) {
    if (!item)
        return refuse_missing(name, error);
    if (!cJSON_IsNumber(item) || item->valuedouble != floor(item->valuedouble))
        return error_set(error, ERROR_BAD_REQUEST, "%s must be a whole number", name);
    if (item->valuedouble < (double)min || item->valuedouble > (double)max)
        return error_set(error, ERROR_OUT_OF_RANGE, "%s must be from %" PRId64 " to %" PRId64, name,
                         min, max);
    *value = (int64_t)item->valuedouble;
    return true;
}

static bool read_coordinate(const cJSON *item, const char *name, int64_t *value, Error *error) {
    return read_integer(item, name, -REQUEST_COORDINATE_LIMIT, REQUEST_COORDINATE_LIMIT, value,
                        error);
}

static bool read_rectangle(const cJSON *object, Rect *rect, Error *error) {
    return read_coordinate(find(object, "x"), "x", &rect->x, error) &&
           read_coordinate(find(object, "y"), "y", &rect->y, error) &&
           read_integer(find(object, "w"), "w", 0, LONGEST_SIDE, &rect->w, error) &&
           read_integer(find(object, "h"), "h", 0, LONGEST_SIDE, &rect->h, error);
}

static bool names_a_rectangle(const cJSON *object) {
    return find(object, "x") || find(object, "y") || find(object, "w") || find(object, "h");
}

static bool read_view(const cJSON *item, Rect *view, Error *error) {
    if (!cJSON_IsObject(item))
        return error_set(error, ERROR_BAD_REQUEST, "view must be an object with x, y, w and h");
    return read_rectangle(item, view, error) ||
           error_set(error, error->code, "view: %s", error->message);
}

static bool is_tuple(const cJSON *item, int length) {
    return cJSON_IsArray(item) && cJSON_GetArraySize(item) == length;
}

static bool read_cursor(const cJSON *item, Cursor *cursor, Error *error) {
    if (!item || cJSON_IsNull(item)) {
        cursor->given = item != NULL;
        return true;
    }
    if (!is_tuple(item, 2) || !cJSON_IsNumber(item->child) || !cJSON_IsNumber(item->child->next))
        return error_set(error, ERROR_BAD_REQUEST, "%s must be [x,y] or null", item->string);
    *cursor = (Cursor){true, true, item->child->valuedouble, item->child->next->valuedouble};
    // A cursor may be anywhere within the last cell.
    const double limit = REQUEST_COORDINATE_LIMIT + 1;
    if (fabs(cursor->x) > limit || fabs(cursor->y) > limit)
        return error_set(error, ERROR_OUT_OF_RANGE, "%s must be within %" PRId64 " of 0",
                         item->string, REQUEST_COORDINATE_LIMIT);
    return true;
}

// Lists

static bool read_cell(const cJSON *item, PointList *cells, Error *error) {
    Point *point = &cells->items[cells->count];
    int64_t state;
    if (!read_coordinate(item->child, "x", &point->x, error) ||
        !read_coordinate(item->child->next, "y", &point->y, error))
        return false;
    if (!cells->states)
        return true;
    if (!read_integer(item->child->next->next, "state", 2, RULE_MAX_STATES - 1, &state, error))
        return false;
    cells->states[cells->count] = (uint8_t)state;
    return true;
}

static bool read_points(const cJSON *list, const Field *field, PointList *points, Error *error) {
    bool has_states = field->kind == FIELD_DYING_CELLS;
    const char *name = field->name;
    const char *form = has_states ? "[x,y,state]" : "[x,y]";
    if (!cJSON_IsArray(list))
        return error_set(error, ERROR_BAD_REQUEST, "%s must be a list of %s", name, form);
    size_t count = (size_t)cJSON_GetArraySize(list);
    points->items = memory_alloc(count * sizeof(Point));
    points->states = has_states ? memory_alloc(count) : NULL;
    for (const cJSON *item = list->child; item; item = item->next, points->count++) {
        if (!is_tuple(item, 2 + has_states))
            return error_set(error, ERROR_BAD_REQUEST, "%s[%zu] must be %s", name, points->count,
                             form);
        if (!read_cell(item, points, error))
            return error_set(error, error->code, "%s[%zu]: %s", name, points->count,
                             error->message);
    }
    return true;
}

static bool read_ids(const cJSON *list, const Field *field, IdList *ids, Error *error) {
    if (!cJSON_IsArray(list))
        return error_set(error, ERROR_BAD_REQUEST, "%s must be a list of ids", field->name);
    int count = cJSON_GetArraySize(list);
    if (count > field->max)
        return error_set(error, ERROR_TOO_LARGE, "%s may list at most %" PRId64 " ids", field->name,
                         field->max);
    ids->items = memory_alloc(((size_t)count + 1) * sizeof *ids->items);
    for (const cJSON *item = list->child; item; item = item->next)
        if (!read_integer(item, "an id", 1, LARGEST_WHOLE_NUMBER, &ids->items[ids->count++], error))
            return error_set(error, error->code, "%s: %s", field->name, error->message);
    return true;
}

static bool check_board_name(const char *text, const char *what, Error *error) {
    return (text && board_name_is_valid(text)) ||
           error_set(error, ERROR_BAD_REQUEST, "%s must be 1 to %d of a-z, 0-9 and -", what,
                     BOARD_NAME_MAX_CHARACTERS);
}

static bool read_board_names(const cJSON *list, const Field *field, NameList *names, Error *error) {
    if (!cJSON_IsArray(list))
        return error_set(error, ERROR_BAD_REQUEST, "%s must be a list of names", field->name);
    int count = cJSON_GetArraySize(list);
    if (count > field->max)
        return error_set(error, ERROR_TOO_LARGE, "%s may list at most %" PRId64 " boards",
                         field->name, field->max);
    names->items = memory_alloc(((size_t)count + 1) * sizeof *names->items);
    for (const cJSON *item = list->child; item; item = item->next) {
        if (!check_board_name(cJSON_GetStringValue(item), "each name", error))
            return false;
        snprintf(names->items[names->count++], BOARD_NAME_SIZE, "%s", item->valuestring);
    }
    return true;
}

// Strings

static bool read_choice(const char *text, const Field *field, int64_t *index, Error *error) {
    Buffer all = {0};
    for (*index = 0; field->choices[*index]; ++*index)
        if (strcmp(text, field->choices[*index]) == 0)
            return true;
    for (const char *const *choice = field->choices; *choice; choice++)
        buffer_printf(&all, "%s%s", all.length ? ", " : "", *choice);
    error_format(error, ERROR_BAD_REQUEST, "%s must be one of: %s", field->name, all.data);
    buffer_free(&all);
    return false;
}

static bool read_text(const char *text, const Field *field, char **copy, Error *error) {
    bool blank = field->kind != FIELD_TITLE && text[strspn(text, " \t\r\n")] == '\0';
    if (field->kind == FIELD_SECRET ? (int64_t)strlen(text) < field->min : blank)
        return error_set(error, ERROR_BAD_REQUEST, "%s must not be empty", field->name);
    if ((int64_t)text_count_characters(text) > field->max)
        return error_set(error, field->kind == FIELD_CHAT ? ERROR_TOO_LARGE : ERROR_BAD_REQUEST,
                         "%s may have at most %" PRId64 " characters", field->name, field->max);
    if ((field->kind == FIELD_NAME || field->kind == FIELD_TITLE) && !text_is_plain(text))
        return error_set(error, ERROR_BAD_REQUEST, "%s must not have control characters",
                         field->name);
    *copy = memory_copy(text, strlen(text));
    return true;
}

static bool read_format(const char *text, int64_t *value, Error *error) {
    PatternFormat format;
    if (!pattern_format_from_name(text, &format, error))
        return false;
    *value = format;
    return true;
}

static bool read_string(const cJSON *item, const Field *field, void *value, Error *error) {
    const char *text = cJSON_GetStringValue(item);
    if (!text)
        return error_set(error, ERROR_BAD_REQUEST, "%s must be a string", field->name);
    switch (field->kind) {
    case FIELD_CHOICE:
        return read_choice(text, field, value, error);
    case FIELD_FORMAT:
        return read_format(text, value, error);
    case FIELD_BOARD:
        return check_board_name(text, field->name, error) && read_text(text, field, value, error);
    case FIELD_RULE:
        *(Rule **)value = memory_alloc(sizeof(Rule));
        return rule_parse(text, *(Rule **)value, error);
    default:
        return read_text(text, field, value, error);
    }
}

static bool read_pattern(const cJSON *object, Buffer *pattern, Error *error) {
    const cJSON *plain = find(object, "pattern");
    const cJSON *encoded = find(object, "pattern_base64");
    if (plain && encoded)
        return error_set(error, ERROR_BAD_REQUEST, "give pattern or pattern_base64, not both");
    if (!plain && !encoded)
        return refuse_missing("pattern", error);
    const cJSON *item = plain ? plain : encoded;
    if (!cJSON_IsString(item))
        return error_set(error, ERROR_BAD_REQUEST, "%s must be a string", item->string);
    if (plain)
        buffer_append_text(pattern, item->valuestring);
    else if (!json_decode_base64(item->valuestring, pattern))
        return error_set(error, ERROR_BAD_REQUEST, "pattern_base64 must be padded base64");
    return true;
}

// Any field

void field_reset(const Field *field, Request *request) {
    void *value = (char *)request + field->offset;
    switch (field->kind) {
    case FIELD_INTEGER:
    case FIELD_FLAG:
    case FIELD_CHOICE:
    case FIELD_FORMAT:
        *(int64_t *)value = field->has_default ? field->default_value : ABSENT;
        break;
    case FIELD_RECTANGLE:
        *(Rect *)value = field->required ? (Rect){0} : RECT_EVERYWHERE;
        break;
    default:
        break; // zeros mean left out
    }
}

bool field_read(const Field *field, const cJSON *object, Request *request, Error *error) {
    void *value = (char *)request + field->offset;
    if (field->kind == FIELD_PATTERN)
        return !(field->required || find(object, "pattern") || find(object, "pattern_base64")) ||
               read_pattern(object, value, error);
    if (field->kind == FIELD_CURSOR)
        return read_cursor(cJSON_GetObjectItemCaseSensitive(object, field->name), value, error);
    if (field->kind == FIELD_RECTANGLE)
        return !(field->required || names_a_rectangle(object)) ||
               read_rectangle(object, value, error);

    const cJSON *item = find(object, field->name);
    if (!item)
        return !field->required || refuse_missing(field->name, error);
    switch (field->kind) {
    case FIELD_INTEGER:
        return read_integer(item, field->name, field->min, field->max, value, error);
    case FIELD_FLAG:
        *(int64_t *)value = cJSON_IsTrue(item);
        return cJSON_IsBool(item) ||
               error_set(error, ERROR_BAD_REQUEST, "%s must be true or false", field->name);
    case FIELD_POINTS:
    case FIELD_DYING_CELLS:
        return read_points(item, field, value, error);
    case FIELD_IDS:
        return read_ids(item, field, value, error);
    case FIELD_BOARDS:
        return read_board_names(item, field, value, error);
    case FIELD_VIEW:
        return read_view(item, value, error);
    default:
        return read_string(item, field, value, error);
    }
}

static void describe_number(const Field *field, int64_t number, Buffer *text) {
    if (number == ABSENT)
        return;
    if (field->kind == FIELD_CHOICE)
        buffer_printf(text, " %s=%s", field->name, field->choices[number]);
    else if (field->kind == FIELD_FLAG)
        buffer_printf(text, " %s=%s", field->name, number ? "true" : "false");
    else
        buffer_printf(text, " %s=%" PRId64, field->name, number);
}

void field_describe(const Field *field, const Request *request, Buffer *text) {
    const void *value = (const char *)request + field->offset;
    if (field->kind == FIELD_INTEGER || field->kind == FIELD_FLAG || field->kind == FIELD_CHOICE) {
        describe_number(field, *(const int64_t *)value, text);
    } else if ((field->kind == FIELD_NAME || field->kind == FIELD_TITLE ||
                field->kind == FIELD_BOARD) &&
               *(char *const *)value) {
        buffer_printf(text, " %s=\"%s\"", field->name, *(char *const *)value);
    } else if (field->kind == FIELD_RULE && request->rule) {
        char rule[RULE_TEXT_SIZE];
        rule_format(request->rule, rule);
        buffer_printf(text, " rule=%s", rule);
    } else if (field->kind == FIELD_RECTANGLE && !rect_equal(request->area, RECT_EVERYWHERE)) {
        buffer_printf(text, " x=%" PRId64 " y=%" PRId64 " w=%" PRId64 " h=%" PRId64,
                      request->area.x, request->area.y, request->area.w, request->area.h);
    } else if (field->kind == FIELD_IDS) {
        const IdList *ids = value;
        int singular = (int)strlen(field->name) - 1;
        for (size_t i = 0; i < ids->count && i < MAX_DESCRIBED_IDS; i++)
            buffer_printf(text, " %.*s=%" PRId64, singular, field->name, ids->items[i]);
    }
}
