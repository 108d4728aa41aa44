// Prints the server's replies for a person.
#include "cli/ctl/output.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MAX_COLUMNS = 12,
};

static void append_value(const cJSON *value, Buffer *text) {
    if (cJSON_IsString(value) && value->valuestring[0]) {
        buffer_append_text(text, value->valuestring);
    } else if (cJSON_IsNumber(value)) {
        buffer_printf(text, "%.17g", value->valuedouble);
    } else if (cJSON_IsBool(value)) {
        buffer_append_text(text, cJSON_IsTrue(value) ? "yes" : "no");
    } else if (!value || !value->child) {
        buffer_append_char(text, '-');
    } else {
        for (const cJSON *item = value->child; item; item = item->next) {
            append_value(item, text);
            buffer_append_text(text, item->next ? " " : "");
        }
    }
}

// Leaves `text` as one cell of a table. Players choose their names, so it is made plain.
static void describe(const cJSON *object, const char *field, Buffer *text) {
    const char *unit = strstr(field, "_ms");
    buffer_truncate(text, 0);
    if (!object) {
        buffer_append(text, field, unit ? (size_t)(unit - field) : strlen(field));
    } else if (unit && reply_field(object, field)) {
        char stamp[32];
        time_t seconds = reply_integer(object, field) / 1000;
        struct tm utc = {0};
        gmtime_r(&seconds, &utc);
        buffer_append(text, stamp, strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", &utc));
    } else {
        append_value(reply_field(object, field), text);
        text_make_plain(text->data);
    }
}

typedef struct Table {
    const char *columns[MAX_COLUMNS];
    int64_t widths[MAX_COLUMNS];
    size_t count;
    Buffer cell;
} Table;

// A NULL row is the heading.
static void measure_row(Table *table, const cJSON *row) {
    for (size_t i = 0; i < table->count; i++) {
        describe(row, table->columns[i], &table->cell);
        table->widths[i] = number_max(table->widths[i], text_count_characters(table->cell.data));
    }
}

static void print_row(Table *table, const cJSON *row) {
    for (size_t i = 0; i < table->count; i++) {
        describe(row, table->columns[i], &table->cell);
        fputs(table->cell.data, stdout);
        if (i + 1 < table->count)
            printf("%*s", (int)(table->widths[i] + 2 - text_count_characters(table->cell.data)),
                   "");
    }
    putchar('\n');
}

static bool is_in_any(const cJSON *list, const char *field) {
    const cJSON *row = cJSON_GetArrayItem(list, 0);
    while (row && !reply_field(row, field))
        row = row->next;
    return row;
}

// `layout` is "list: column column", and is cut up. A "?column" is left out if no row has it.
static void print_table(char *layout, const cJSON *ack, const cJSON *status) {
    const char *name = strsep(&layout, ":");
    const cJSON *list = reply_field(reply_field(ack, name) ? ack : status, name);
    Table table = {0};
    for (layout++; layout && table.count < MAX_COLUMNS;) {
        const char *column = strsep(&layout, " ");
        bool is_optional = *column == '?';
        if (!is_optional || is_in_any(list, column + 1))
            table.columns[table.count++] = column + is_optional;
    }

    measure_row(&table, NULL);
    for (const cJSON *row = cJSON_GetArrayItem(list, 0); row; row = row->next)
        measure_row(&table, row);
    print_row(&table, NULL);
    for (const cJSON *row = cJSON_GetArrayItem(list, 0); row; row = row->next)
        print_row(&table, row);
    buffer_free(&table.cell);
}

// `names` is "field field object.field", and is cut up.
static void print_fields(char *names, const cJSON *ack) {
    Buffer value = {0};
    while (names) {
        char *inner = strsep(&names, " ");
        const char *name = strsep(&inner, ".");
        describe(inner ? reply_field(ack, name) : ack, inner ? inner : name, &value);
        printf("%s: %s\n", name, value.data);
    }
    buffer_free(&value);
}

static void print_shown(const CtlCommand *command, const cJSON *ack, const cJSON *status) {
    char *shown = memory_copy(command->shown, strlen(command->shown));
    for (char *rest = shown; rest;) {
        char *part = strsep(&rest, ";");
        if (strchr(part, ':'))
            print_table(part, ack, status);
        else
            print_fields(part, ack);
        fputs(rest ? "\n" : "", stdout);
    }
    free(shown);
}

static void describe_dropped(const cJSON *ack, Buffer *line) {
    int64_t dropped = reply_integer(ack, "dropped");
    if (dropped == 0)
        return;
    buffer_printf(line, "; it sets aside %" PRId64 " %s, by", dropped,
                  dropped == 1 ? "edit" : "edits");
    for (const cJSON *each = cJSON_GetArrayItem(reply_field(ack, "authors"), 0); each;
         each = each->next)
        buffer_printf(line, " %s (%" PRId64 ")%s", reply_text(each, "name"),
                      reply_integer(each, "edits"), each->next ? "," : "");
}

static void print_conflicts(const cJSON *ack) {
    if (cJSON_GetArraySize(reply_field(ack, "conflicts")) == 0)
        return;
    puts("\nThese later edits are kept, but meet other cells than they did. --seqs leaves them out "
         "too.");
    char layout[] = "edits: seq generation player name kind bounds repair";
    print_table(layout, ack, NULL);
}

static void print_done(const cJSON *ack, bool is_preview) {
    Buffer line = {0};
    buffer_printf(&line, "%s, at generation %" PRId64, is_preview ? "only a preview" : "done",
                  reply_integer(ack, "generation"));
    if (*reply_text(ack, "saved"))
        buffer_printf(&line, "; the board as it was is saved as \"%s\"", reply_text(ack, "saved"));
    describe_dropped(ack, &line);
    if (*reply_text(ack, "warning"))
        buffer_printf(&line, "; %s", reply_text(ack, "warning"));
    text_make_plain(line.data);
    puts(line.data);
    buffer_free(&line);
    print_conflicts(ack);
}

// `page` is that of the main board or of the one that ctl is at.
static void print_token(const cJSON *ack, const cJSON *status, Url page) {
    const char *board = reply_text(reply_field(ack, "board") ? ack : status, "board");
    if (*board)
        url_set_board(&page, reply_text(status, "board"), board);
    ctl_output_print_link(&page, reply_text(ack, "token"));
}

static void print_warning(const char *warning) {
    if (!*warning)
        return;
    char *plain = memory_copy(warning, strlen(warning));
    text_make_plain(plain);
    fprintf(stderr, "lifeboard: warning: %s\n", plain);
    free(plain);
}

void ctl_output_print(const CtlCommand *command, const cJSON *ack, const cJSON *status,
                      const Url *page, bool is_preview) {
    switch (command->output) {
    case CTL_OUTPUT_STATUS:
        ctl_output_print_json(command->shown ? reply_field(status, command->shown) : status);
        break;
    case CTL_OUTPUT_PATTERN:
        fputs(reply_text(ack, "pattern"), stdout);
        break;
    case CTL_OUTPUT_TOKEN:
        print_token(ack, status, *page);
        break;
    case CTL_OUTPUT_FIELDS:
    case CTL_OUTPUT_TABLES:
        print_shown(command, ack, status);
        break;
    case CTL_OUTPUT_PICTURE:
        print_shown(command, reply_field(ack, "picture"), status);
        break;
    case CTL_OUTPUT_IMAGE: // which may have gone to standard output
        break;
    default:
        print_done(ack, is_preview);
        return; // its line has the warning
    }
    print_warning(reply_text(ack, "warning"));
}

void ctl_output_print_json(const cJSON *message) {
    Buffer text = json_print(message);
    puts(text.data);
    buffer_free(&text);
}

void ctl_output_print_link(const Url *page, const char *token) {
    Buffer link = {0};
    url_append_link(&link, page, token);
    puts(link.data);
    buffer_free(&link);
}
