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

// Pairs each given operand with its place in the synopsis. What is in one pair of brackets comes
// whole or not at all.
static bool match_operands(const char *synopsis, size_t count, const Operand **matched) {
    size_t used = 1;
    const char *word = synopsis;
    while ((word = strchr(word, ' ')) && strncmp(++word, "[-", 2) != 0) {
        if (used == count)
            return *word == '[';
        word += *word == '[';
        const Operand *operand = find_operand(word, strcspn(word, " ]"));
        do
            matched[used++] = operand;
        while (operand->kind >= OPERAND_INTEGERS && used < count);
    }
    return used == count;
}

static bool add_operands(cJSON *request, const CtlCommand *command, const CtlSettings *settings,
                         const Operands *operands, Error *error) {
    const Operand *matched[MAX_ARGUMENTS];
    if (!match_operands(command->synopsis, operands->count, matched))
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

// The server ignores a field that it does not know, so a misplaced flag must be caught here.
static bool check_flag(const CtlCommand *command, const char *name, Error *error) {
    char flag[FLAG_SIZE];
    snprintf(flag, sizeof flag, "[--%s]", name);
    return strstr(command->synopsis, flag) ||
           error_set(error, ERROR_BAD_REQUEST, "--%s does not go with `%s`", name,
                     command->synopsis);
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

// It is a generation where there is a --to, and otherwise a file.
static bool add_from(cJSON *request, const CtlCommand *command, const char *text, Error *error) {
    if (check_flag(command, "to", &(Error){0}))
        return add_integer(request, "from", text, "--from", error);
    return check_flag(command, "from", error) && add_file(request, text, error);
}

static bool add_text_flags(cJSON *request, const CtlCommand *command, const CtlSettings *settings,
                           Error *error) {
    const struct {
        const char *name, *field, *value;
    } flags[] = {
        {"format", "format", settings->format},
        {"save", "name", settings->save},
        {"sort", "sort", settings->sort},
        {"rule", "rule", settings->rule},
        {"title", "title", settings->title},
        {"guests", "guests", settings->guests},
        {"preset", "preset", settings->preset},
        {"season-save", "season_save", settings->season_save},
        {"timelapse-role", "timelapse_role", settings->timelapse_role},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(flags); i++) {
        if (!flags[i].value)
            continue;
        if (!check_flag(command, flags[i].name, error))
            return false;
        cJSON_AddStringToObject(request, flags[i].field, flags[i].value);
    }
    return true;
}

static bool add_flags(cJSON *request, const CtlCommand *command, const CtlSettings *settings,
                      Error *error) {
    const struct {
        const char *name;
        int64_t value;
        bool is_switch;
    } flags[] = {
        {"seq", settings->seq, false},
        {"since", settings->since, false},
        {"player", settings->player, false},
        {"before", settings->before, false},
        {"limit", settings->limit, false},
        {"offset", settings->offset, false},
        {"to", settings->to, false},
        {"frames", settings->frames, false},
        {"frame-ms", settings->frame_ms, false},
        {"size", settings->size, false},
        {"budget-cells", settings->budget_cells, false},
        {"budget-refill-ms", settings->budget_refill_ms, false},
        {"max-edit-cells", settings->max_edit_cells, false},
        {"recent-chat", settings->recent_chat, false},
        {"season-ms", settings->season_ms, false},
        {"protect-colors", settings->protect_colors, true},
        {"wall", settings->wall ? true : ABSENT, true},
        {"moderator", settings->moderator ? true : ABSENT, true},
        {"chat", settings->chat, true},
        {"listed", settings->listed, true},
        {"template", settings->is_template, true},
        {"address", settings->address ? true : ABSENT, true},
        {"revert", settings->revert ? true : ABSENT, true},
        {"preview", settings->preview ? true : ABSENT, true},
        {"live", settings->live ? true : ABSENT, true},
        {"settle", settings->settle ? true : ABSENT, true},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(flags); i++) {
        if (flags[i].value == ABSENT)
            continue;
        if (!check_flag(command, flags[i].name, error))
            return false;
        char field[FLAG_SIZE];
        snprintf(field, sizeof field, "%s", flags[i].name);
        for (char *dash = field; (dash = strchr(dash, '-'));)
            *dash = '_';
        if (flags[i].is_switch)
            cJSON_AddBoolToObject(request, field, flags[i].value);
        else
            json_add_integer(request, field, flags[i].value);
    }
    if (command->is_copy)
        cJSON_AddTrueToObject(request, "copy");
    if (settings->if_generation != ABSENT)
        json_add_integer(request, "if_generation", settings->if_generation);
    return add_text_flags(request, command, settings, error) &&
           (!settings->from || add_from(request, command, settings->from, error)) &&
           (!settings->seqs ||
            (check_flag(command, "seqs", error) && add_seqs(request, settings->seqs, error))) &&
           (!settings->dead || check_flag(command, "dead", error)) &&
           (settings->if_generation == ABSENT || command->is_edit ||
            check_flag(command, "if-generation", error));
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
