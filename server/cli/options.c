// Reads a command line and the environment by an option table.
//
// getopt_long() is not used because it takes "-5" for a flag and accepts any prefix of a name.
#include "cli/options.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "cli/help.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    LABEL_SIZE = 64,
    MAX_OPTIONS = 64,
};

bool options_read_integer(const char *text, const char *what, int64_t min, int64_t max,
                          int64_t *value, Error *error) {
    char *end;
    errno = 0;
    int64_t number = strtoll(text, &end, 10);
    if (errno || end == text || *end || number < min || number > max)
        return error_set(error, ERROR_BAD_REQUEST,
                         "%s must be a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"",
                         what, min, max, text);
    *value = number;
    return true;
}

bool options_read_choice(const char *text, const char *what, const char *const *choices,
                         int64_t *index, Error *error) {
    for (int64_t i = 0; choices[i]; i++) {
        if (strcmp(text, choices[i]) == 0) {
            *index = i;
            return true;
        }
    }
    Buffer names = {0};
    help_append_choices(&names, choices);
    error_format(error, ERROR_BAD_REQUEST, "%s must be %s, not \"%s\"", what, names.data, text);
    buffer_free(&names);
    return false;
}

static bool read_switch(const char *text, const char *what, bool *value, Error *error) {
    static const char *const words[][2] = {
        {"false", "true"}, {"0", "1"}, {"no", "yes"}, {"off", "on"}};
    for (size_t i = 0; i < ARRAY_LENGTH(words); i++) {
        *value = strcasecmp(text, words[i][true]) == 0;
        if (*value || strcasecmp(text, words[i][false]) == 0)
            return true;
    }
    return error_set(error, ERROR_BAD_REQUEST, "%s must be true or false, not \"%s\"", what, text);
}

// Takes "64M", "64MB" and "64MiB" alike, and "1.5G".
static bool read_size(const char *text, const char *what, int64_t min, size_t *value,
                      Error *error) {
    static const char units[] = "KMGT";
    char *end;
    double size = strtod(text, &end);
    bool is_decimal = end != text && end == text + strspn(text, "0123456789.");
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit) {
        size *= (double)(INT64_C(1024) << 10 * (unit - units));
        end += end[1] == 'i' ? 2 : 1;
    }
    if (!is_decimal || (*end && strcasecmp(end, "B") != 0) || size > (double)(SIZE_MAX / 2))
        return error_set(error, ERROR_BAD_REQUEST,
                         "%s must be a size such as 500K, 64M or 2G, not \"%s\"", what, text);
    if (size < (double)min)
        return error_set(error, ERROR_BAD_REQUEST, "%s must be at least %" PRId64 "K, not \"%s\"",
                         what, min / 1024, text);
    *value = (size_t)size;
    return true;
}

static bool read_list(const char *text, const char *what, OptionList *list, Error *error) {
    size_t size = strlen(text) + 1;
    if (size > sizeof list->text - list->text_length)
        return error_set(error, ERROR_TOO_LARGE, "%s takes at most %d bytes", what, MAX_LIST_BYTES);
    char *copy = memcpy(list->text + list->text_length, text, size);
    list->text_length += size;
    char *rest;
    for (char *item = strtok_r(copy, ", ", &rest); item; item = strtok_r(NULL, ", ", &rest)) {
        if (list->count == MAX_LIST_ITEMS)
            return error_set(error, ERROR_TOO_LARGE, "%s takes at most %d values", what,
                             MAX_LIST_ITEMS);
        list->items[list->count++] = item;
    }
    return list->count > 0 || error_set(error, ERROR_BAD_REQUEST, "%s must not be empty", what);
}

static bool set_option(const Option *option, const char *text, const char *what, void *settings,
                       Error *error) {
    void *field = (char *)settings + option->offset;
    switch (option->kind) {
    case OPTION_TEXT:
        *(const char **)field = text;
        return *text || option->may_be_empty ||
               error_set(error, ERROR_BAD_REQUEST, "%s must not be empty", what);
    case OPTION_SWITCH:
        return read_switch(text, what, field, error);
    case OPTION_INTEGER:
        return options_read_integer(text, what, option->min, option->max, field, error);
    case OPTION_SIZE:
        return read_size(text, what, option->min, field, error);
    case OPTION_CHOICE:
        return options_read_choice(text, what, option->choices, field, error);
    case OPTION_LIST:
        return read_list(text, what, field, error);
    }
    abort();
}

// One reading of a command line.
typedef struct Parser {
    const Usage *usage;
    char **next, **end;
    void *settings;
    bool given[MAX_OPTIONS];
    bool wants_help;
} Parser;

static const Option *find_option(const Usage *usage, const char *flag, size_t length) {
    for (size_t i = 0; i < usage->option_count; i++) {
        const char *name = usage->options[i].name;
        if (length == strlen(name) + 2 && flag[1] == '-' && !strncmp(flag + 2, name, length - 2))
            return &usage->options[i];
    }
    return NULL;
}

static bool read_flag(Parser *parser, const char *flag, Error *error) {
    int length = (int)strcspn(flag, "=");
    const Option *option = find_option(parser->usage, flag, (size_t)length);
    if (!option)
        return error_set(error, ERROR_BAD_REQUEST, "there is no flag %.*s", length, flag);

    const char *value;
    if (flag[length] == '=')
        value = flag + length + 1;
    else if (option->kind == OPTION_SWITCH)
        value = "true";
    else if (parser->next != parser->end && strncmp(*parser->next, "--", 2) != 0)
        value = *parser->next++;
    else
        return error_set(error, ERROR_BAD_REQUEST, "%s needs a value", flag);

    char label[LABEL_SIZE];
    snprintf(label, sizeof label, "--%.*s", LABEL_SIZE - 3, option->name);
    parser->given[option - parser->usage->options] = true;
    return set_option(option, value, label, parser->settings, error);
}

static bool is_flag(const char *word) {
    return word[0] == '-' && word[1] && !isdigit((unsigned char)word[1]);
}

static bool read_words(Parser *parser, Operands *operands, Error *error) {
    const Usage *usage = parser->usage;
    bool flags_ended = false;
    while (parser->next != parser->end && !parser->wants_help) {
        const char *word = *parser->next++;
        if (flags_ended || !is_flag(word)) {
            if (operands->count == MAX_ARGUMENTS)
                return error_set(error, ERROR_BAD_REQUEST,
                                 "%s takes at most %d words besides its flags", usage->command,
                                 MAX_ARGUMENTS);
            if (operands->count == usage->max_operands)
                return error_set(error, ERROR_BAD_REQUEST, "\"%s\" was not expected", word);
            operands->items[operands->count++] = word;
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            parser->wants_help = true;
        } else if (!read_flag(parser, word, error)) {
            return false;
        }
    }
    if (operands->count < usage->min_operands && !parser->wants_help)
        return error_set(error, ERROR_BAD_REQUEST, "%s needs %s", usage->command, usage->operands);
    return true;
}

// An empty variable counts as unset, since that is how Compose passes one on.
static bool fill_in(const Usage *usage, const Option *option, void *settings, Error *error) {
    char variable[LABEL_SIZE];
    int length = snprintf(variable, sizeof variable, "LIFEBOARD_%s", option->name);
    for (int i = 0; i < length; i++)
        variable[i] = (char)(variable[i] == '-' ? '_' : toupper((unsigned char)variable[i]));
    const char *value = usage->has_variables && !option->flag_only ? getenv(variable) : NULL;
    if (!value || !*value)
        value = option->preset;
    return !value || set_option(option, value, variable, settings, error);
}

bool options_parse(const Usage *usage, int argc, char **argv, void *settings, Operands *operands,
                   ExitStatus *status) {
    assert(usage->option_count <= MAX_OPTIONS);
    Parser parser = {.usage = usage, .next = argv + 1, .end = argv + argc, .settings = settings};
    Error error;
    operands->count = 0;
    bool ok = read_words(&parser, operands, &error);
    if (parser.wants_help) {
        help_print(usage);
        *status = EXIT_STATUS_DONE;
        return false;
    }
    for (size_t i = 0; ok && i < usage->option_count; i++)
        ok = parser.given[i] || fill_in(usage, &usage->options[i], settings, &error);
    if (!ok)
        *status = exit_usage(usage->command, &error);
    return ok;
}
