// Turns a `ctl` command line into a request, by the command's synopsis. Only the form of each value
// is checked here; the server judges the rest.
#include "cli/ctl/request.h"

#include "base/memory.h"
#include "base/text.h"
#include "protocol/request.h"
#include "system/file.h"
#include "system/limits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FLAG_SIZE = 32
};

typedef enum OperandKind {
    OPERAND_INTEGER,
    OPERAND_TEXT,
    OPERAND_FILE,
    OPERAND_OUTPUT, // which is no part of the request
    // These take all the operands that are left.
    OPERAND_INTEGERS,
    OPERAND_POINTS,
} OperandKind;

typedef struct Operand {
    const char *word; // in a synopsis
    const char *field;
    OperandKind kind;
} Operand;

static const Operand OPERANDS[] = {
    {"X", "x", OPERAND_INTEGER},
    {"Y", "y", OPERAND_INTEGER},
    {"W", "w", OPERAND_INTEGER},
    {"H", "h", OPERAND_INTEGER},
    {"DX", "dx", OPERAND_INTEGER},
    {"DY", "dy", OPERAND_INTEGER},
    {"DENSITY", "density", OPERAND_INTEGER},
    {"GENERATION", "generation", OPERAND_INTEGER},
    {"GENERATIONS", "generations", OPERAND_INTEGER},
    {"INTERVAL_MS", "interval_ms", OPERAND_INTEGER},
    {"PER_TICK", "generations_per_tick", OPERAND_INTEGER},
    {"PLAYER", "player", OPERAND_INTEGER},
    {"INVITE", "invite", OPERAND_INTEGER},
    {"LOCK", "lock", OPERAND_INTEGER},
    {"LINE", "line", OPERAND_INTEGER},
    {"SEASON", "season", OPERAND_INTEGER},
    {"RULE", "rule", OPERAND_TEXT},
    {"NAME", "name", OPERAND_TEXT},
    {"BOARD", "board", OPERAND_TEXT},
    {"KEY", "key", OPERAND_TEXT},
    {"TEXT", "text", OPERAND_TEXT},
    {"GUESTS", "guests", OPERAND_TEXT},
    {"ROLE", "role", OPERAND_TEXT},
    {"LABEL", "label", OPERAND_TEXT},
    {"FILE", "pattern", OPERAND_FILE},
    {"OUTPUT", NULL, OPERAND_OUTPUT},
    {"PLAYER...", "players", OPERAND_INTEGERS},
    {"X,Y...", "alive", OPERAND_POINTS},
};

static const Operand *find_operand(const char *word, size_t length) {
    for (size_t i = 0; i < ARRAY_LENGTH(OPERANDS); i++)
        if (strlen(OPERANDS[i].word) == length && !strncmp(OPERANDS[i].word, word, length))
            return &OPERANDS[i];
    abort();
}

// With no field, it is an item of a list.
static bool add_integer(cJSON *parent, const char *field, const char *text, const char *what,
                        Error *error) {
    int64_t value;
    if (!options_read_integer(text, what, -LARGEST_WHOLE_NUMBER, LARGEST_WHOLE_NUMBER, &value,
                              error))
        return error_set(error, ERROR_BAD_REQUEST, "%s must be a whole number, not \"%s\"", what,
                         text);
    if (field)
        json_add_integer(parent, field, value);
    else
        cJSON_AddItemToArray(parent, cJSON_CreateNumber((double)value));
    return true;
}

static bool add_point(cJSON *list, const char *text, Error *error) {
    const char *comma = strchr(text, ',');
    if (!comma)
        return error_set(error, ERROR_BAD_REQUEST, "a cell is written X,Y, not \"%s\"", text);
    cJSON *point = cJSON_CreateArray();
    cJSON_AddItemToArray(list, point);
    char *x = memory_copy(text, (size_t)(comma - text));
    bool ok =
        add_integer(point, NULL, x, "X", error) && add_integer(point, NULL, comma + 1, "Y", error);
    free(x);
    return ok;
}

static void add_pattern(cJSON *request, const Buffer *bytes) {
    if (text_is_valid(bytes->data, bytes->length))
        cJSON_AddStringToObject(request, "pattern", bytes->data);
    else
        json_add_base64(request, "pattern_base64", bytes);
}

static bool add_file(cJSON *request, const char *path, Error *error) {
    Buffer bytes = {0};
    if (!file_read(path, MAX_ADMIN_MESSAGE_BYTES, &bytes, error))
        return error_set(error, error->code, "%s%s", error->message,
                         error->code == ERROR_TOO_LARGE ? "; gzip it first" : "");
    add_pattern(request, &bytes);
    buffer_free(&bytes);
    return true;
}

static bool add_operand(cJSON *parent, const Operand *operand, const char *text, Error *error) {
    switch (operand->kind) {
    case OPERAND_INTEGER:
        return add_integer(parent, operand->field, text, operand->word, error);
    case OPERAND_INTEGERS:
        return add_integer(parent, NULL, text, "each player", error);
    case OPERAND_POINTS:
        return add_point(parent, text, error);
    case OPERAND_FILE:
        return add_file(parent, text, error);
    case OPERAND_OUTPUT:
        return true;
    default:
        cJSON_AddStringToObject(parent, operand->field, text);
        return true;
    }
}

// Pairs the operands from `used` on with the words of the synopsis after `word`. What is in one
// pair of brackets comes whole or not at all.
static bool match_operands(const char *word, size_t used, size_t count, const Operand **matched) {
    word = strchr(word, ' ');
    if (!word || strncmp(++word, "[-", 2) == 0)
        return used == count;
    bool is_optional = *word == '[';
    word += is_optional;
    if (used < count) {
        const Operand *operand = find_operand(word, strcspn(word, " ]"));
        size_t end = operand->kind >= OPERAND_INTEGERS ? count : used + 1;
        for (size_t i = used; i < end; i++)
            matched[i] = operand;
        if (match_operands(word, end, count, matched))
            return true;
    }
    return is_optional && match_operands(strchr(word, ']'), used, count, matched);
}

static bool add_operands(cJSON *request, const CtlCommand *command, const CtlSettings *settings,
                         const Operands *operands, Error *error) {
    const Operand *matched[MAX_ARGUMENTS];
    if (!match_operands(command->synopsis, 1, operands->count, matched))
        return error_set(error, ERROR_BAD_REQUEST, "usage: lifeboard ctl %s", command->synopsis);
    cJSON *parent = request;
    for (size_t i = 1; i < operands->count; i++) {
        if (matched[i]->kind >= OPERAND_INTEGERS && parent == request)
            parent = cJSON_AddArrayToObject(request, settings->dead ? "dead" : matched[i]->field);
        if (!add_operand(parent, matched[i], operands->items[i], error))
            return false;
    }
    return true;
}

static bool takes_flag(const CtlCommand *command, const char *name) {
    char flag[FLAG_SIZE];
    snprintf(flag, sizeof flag, "[--%s]", name);
    return strstr(command->synopsis, flag) ||
           (command->is_edit && strcmp(name, "if-generation") == 0);
}

static bool add_seqs(cJSON *request, const char *text, Error *error) {
    cJSON *list = cJSON_AddArrayToObject(request, "seqs");
    char *copy = memory_copy(text, strlen(text));
    bool ok = true;
    for (char *rest = copy; ok && rest;)
        ok = add_integer(list, NULL, strsep(&rest, ","), "each of --seqs", error);
    free(copy);
    return ok;
}

// As a rule, --frame-ms is the field `frame_ms`.
static void add_field(cJSON *request, CtlFlag flag) {
    char field[FLAG_SIZE];
    snprintf(field, sizeof field, "%s", strcmp(flag.name, "save") == 0 ? "name" : flag.name);
    for (char *dash = field; (dash = strchr(dash, '-'));)
        *dash = '_';
    if (flag.kind == OPTION_TEXT)
        cJSON_AddStringToObject(request, field, flag.text);
    else if (flag.kind == OPTION_INTEGER)
        json_add_integer(request, field, flag.number);
    else
        cJSON_AddBoolToObject(request, field, flag.number);
}

static bool add_flag(cJSON *request, const CtlCommand *command, CtlFlag flag, Error *error) {
    // The server ignores a field that it does not know, so a misplaced flag must be caught here.
    if (!takes_flag(command, flag.name))
        return error_set(error, ERROR_BAD_REQUEST, "--%s does not go with `%s`", flag.name,
                         command->synopsis);
    if (strcmp(flag.name, "seqs") == 0)
        return add_seqs(request, flag.text, error);
    // It is a generation where there is a --to, and otherwise a file.
    if (strcmp(flag.name, "from") == 0)
        return takes_flag(command, "to") ? add_integer(request, "from", flag.text, "--from", error)
                                         : add_file(request, flag.text, error);
    if (strcmp(flag.name, "dead") != 0) // which names the list of the operands
        add_field(request, flag);
    return true;
}

static bool add_flags(cJSON *request, const CtlCommand *command, const CtlSettings *settings,
                      Error *error) {
    if (command->is_copy)
        cJSON_AddTrueToObject(request, "copy");
    CtlFlag flag;
    for (size_t at = 0; ctl_options_next_flag(settings, &at, &flag);)
        if (!add_flag(request, command, flag, error))
            return false;
    return true;
}

cJSON *ctl_request_create(const CtlCommand *command, const CtlSettings *settings,
                          const Operands *operands, const char *id, Error *error) {
    const char *type = command->request ? command->request : operands->items[0];
    cJSON *request = json_start_message(type, id);
    if (add_flags(request, command, settings, error) &&
        add_operands(request, command, settings, operands, error))
        return request;
    cJSON_Delete(request);
    return NULL;
}
