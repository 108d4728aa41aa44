// Prints a command's help from its option table.
#include "cli/help.h"

#include <stdio.h>
#include <string.h>

enum {
    LINE_COLUMNS = 100,
    TEXT_COLUMN = 28,
};

// Carries on from `column`, and begins each further line at `indent`.
static void print_wrapped(const char *text, int column, int indent) {
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > LINE_COLUMNS)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        text += strspn(text, " ");
    }
    putchar('\n');
}

void help_print_entry(const char *term, const char *text) {
    int column = printf("  %s", term);
    if (column + 2 > TEXT_COLUMN) {
        putchar('\n');
        column = 0;
    }
    printf("%*s", TEXT_COLUMN - column, "");
    print_wrapped(text, TEXT_COLUMN, TEXT_COLUMN);
}

void help_append_choices(Buffer *text, const char *const *choices) {
    for (size_t i = 0; choices[i]; i++) {
        if (i > 0)
            buffer_append_text(text, choices[i + 1] ? ", " : " or ");
        buffer_append_text(text, choices[i]);
    }
}

static void print_option(const Option *option) {
    Buffer term = {0};
    buffer_printf(&term, "--%s", option->name);
    if (option->value_name)
        buffer_printf(&term, " %s", option->value_name);

    Buffer text = {0};
    buffer_append_text(&text, option->help);
    if (option->choices) {
        buffer_append_text(&text, ": ");
        help_append_choices(&text, option->choices);
    }
    const char *fallback = option->preset ? option->preset : option->otherwise;
    if (fallback)
        buffer_printf(&text, " (default: %s)", fallback);

    help_print_entry(term.data, text.data);
    buffer_free(&term);
    buffer_free(&text);
}

void help_print(const Usage *usage) {
    printf("Usage: lifeboard %s [FLAGS]%s%s\n\n", usage->command, usage->operands ? " " : "",
           usage->operands ? usage->operands : "");
    print_wrapped(usage->description, 0, 0);
    if (usage->print_more)
        usage->print_more();
    for (size_t i = 0; i < usage->option_count; i++) {
        const Option *option = &usage->options[i];
        if (option->heading || i == 0)
            printf("\n%s:\n", option->heading ? option->heading : "Flags");
        print_option(option);
    }
}
