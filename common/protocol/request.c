// Requests, from JSON text to checked and typed values.
#include "protocol/request.h"

#include "base/memory.h"
#include "base/text.h"
#include "protocol/request_table.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *request_name(RequestType type) {
    return request_table_row(type)->name;
}

Role request_role(RequestType type) {
    return request_table_row(type)->role;
}

bool request_is_allowed(RequestType type, Role role, bool is_moderator) {
    return role >= request_role(type) ||
           (is_moderator && (request_table_row(type)->traits & FOR_MODERATORS));
}

double request_cost(RequestType type) {
    return request_table_row(type)->cost;
}

bool request_has(const Request *request, unsigned traits) {
    return request_table_row(request->type)->traits & traits;
}

size_t request_size_bytes(const Request *request) {
    return request->pattern.length +
           (request->alive.count + request->dead.count + request->dying.count) * sizeof(Point) +
           (request->players.count + request->seqs.count) * sizeof(int64_t) +
           request->names.count * BOARD_NAME_SIZE;
}

Request request_make(RequestType type) {
    Request request = {.type = type, .if_generation = ABSENT};
    for (const Field *field = request_table_row(type)->fields; field->name; field++)
        field_reset(field, &request);
    return request;
}

void request_describe(const Request *request, Buffer *text) {
    buffer_append_text(text, request_name(request->type));
    for (const Field *field = request_table_row(request->type)->fields; field->name; field++)
        field_describe(field, request, text);
}

void request_free(Request *request) {
    free(request->id);
    free(request->alive.items);
    free(request->dying.items);
    free(request->dying.states);
    free(request->dead.items);
    buffer_free(&request->pattern);
    free(request->rule);
    free(request->players.items);
    free(request->seqs.items);
    free(request->token);
    free(request->key);
    free(request->name);
    free(request->label);
    free(request->text);
    free(request->title);
    free(request->board);
    free(request->season_save);
    free(request->names.items);
    *request = (Request){.type = request->type};
}

// cJSON reads \u0000, and a \u without its four digits, as the silent end of the string.
static bool check_escapes(const char *text, Error *error) {
    for (const char *at = strchr(text, '\\'); at && at[1]; at = strchr(at + 2, '\\')) {
        if (at[1] != 'u')
            continue;
        char digits[5] = "";
        strncat(digits, at + 2, 4);
        if (strspn(digits, "0123456789abcdefABCDEF") < 4)
            return error_set(error, ERROR_BAD_JSON, "\\u needs four hexadecimal digits");
        if (strcmp(digits, "0000") == 0)
            return error_set(error, ERROR_BAD_REQUEST,
                             "a string has \\u0000 in it; send a file's bytes as pattern_base64");
    }
    return true;
}

static bool read_id(const cJSON *object, char **id, Error *error) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, "id");
    if (!item || cJSON_IsNull(item))
        return true;
    if (cJSON_IsNumber(item) && isfinite(item->valuedouble)) {
        // cJSON's own printing would round the last digit of a large number.
        Buffer text = {0};
        buffer_printf(&text, "%.17g", item->valuedouble);
        *id = text.data;
        return true;
    }
    if (!cJSON_IsString(item) || text_count_characters(item->valuestring) > NAME_MAX_CHARACTERS)
        return error_set(error, ERROR_BAD_REQUEST,
                         "id must be a number, or a string of at most %d characters",
                         NAME_MAX_CHARACTERS);
    *id = memory_check(cJSON_PrintUnformatted(item));
    return true;
}

static bool read_type(const cJSON *object, RequestType *type, Error *error) {
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, "type"));
    if (!name)
        return error_set(error, ERROR_BAD_REQUEST, "type must be a string that names the request");
    for (*type = 0; *type < REQUEST_FIRST_INTERNAL; ++*type)
        if (strcmp(name, request_name(*type)) == 0)
            return true;
    return error_set(error, ERROR_UNKNOWN_TYPE, "there is no request of type \"%.64s\"", name);
}

static bool read_fields(const cJSON *object, const RequestRow *row, Request *request,
                        Error *error) {
    for (const Field *field = row->fields; field->name; field++) {
        if (field->zero_width_suffices &&
            cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, "w")) == 0)
            return true;
        if (!field_read(field, object, request, error))
            return false;
    }
    return !row->check || row->check(request, error);
}

static bool read_request(const cJSON *object, Role role, bool is_moderator, Request *request,
                         Error *error) {
    RequestType type;
    if (!read_type(object, &type, error))
        return false;
    char *id = request->id;
    *request = request_make(type);
    request->id = id;

    if (!request_is_allowed(type, role, is_moderator))
        return error_set(error, ERROR_FORBIDDEN, "%s needs the role %s, and yours is %s",
                         request_name(type), role_name(request_role(type)), role_name(role));
    return read_fields(object, request_table_row(type), request, error);
}

// The length of the string that begins at this quote, to its end or to the end of the text.
static size_t string_length(const char *quote) {
    const char *at = quote + 1;
    while (*(at += strcspn(at, "\"\\")) == '\\' && at[1])
        at += 2;
    return (size_t)(at - quote) + (*at != '\0');
}

// cJSON takes about 80 bytes for a value that can be written in two, so values are counted first.
// Those directly in the outermost object are also counted by themselves, and copied to `outline`
// unless that is NULL, with the lists and objects among them left empty.
static size_t count_values(const char *text, size_t *outer_count, Buffer *outline) {
    size_t count = 0;
    int64_t depth = 0;
    *outer_count = 0;
    for (size_t length; *text; text += length) {
        bool opens = *text == '[' || *text == '{';
        length = *text == '"' ? string_length(text) : 1;
        depth -= *text == ']' || *text == '}';
        count += opens || *text == ',';
        *outer_count += depth <= 1 && (opens || *text == ',');
        if (outline && depth <= 1)
            buffer_append(outline, text, length);
        depth += opens;
    }
    return count;
}

// The refusal has the request's id, if that can be had cheaply.
static bool check_value_count(const char *text, size_t length, char **id, Error *error) {
    size_t outer_count;
    if (length <= REQUEST_MAX_VALUES ||
        count_values(text, &outer_count, NULL) <= REQUEST_MAX_VALUES)
        return true;
    if (outer_count <= REQUEST_MAX_VALUES) {
        Buffer outline = {0};
        count_values(text, &outer_count, &outline);
        cJSON *root = cJSON_Parse(outline.data);
        read_id(root, id, error);
        cJSON_Delete(root);
        buffer_free(&outline);
    }
    return error_set(error, ERROR_TOO_LARGE,
                     "a message may have at most %d JSON values, and a cell in a list is three; "
                     "send so many cells as a pattern",
                     REQUEST_MAX_VALUES);
}

bool request_parse(const char *text, size_t length, Role role, bool is_moderator, Request *request,
                   Error *error) {
    *request = (Request){0};
    if (!text_is_valid(text, length))
        return error_set(error, ERROR_BAD_JSON, "the message is not UTF-8 text");
    if (!check_value_count(text, length, &request->id, error))
        return false;
    const char *end = text;
    cJSON *root = cJSON_ParseWithLengthOpts(text, length + 1, &end, true);
    if (!root)
        return error_set(error, ERROR_BAD_JSON, "the message is not valid JSON, at byte %td",
                         end - text + 1);

    bool parsed = cJSON_IsObject(root)
                      ? read_id(root, &request->id, error) && check_escapes(text, error) &&
                            read_request(root, role, is_moderator, request, error)
                      : error_set(error, ERROR_BAD_JSON, "the message must be one JSON object");
    cJSON_Delete(root);
    return parsed;
}
