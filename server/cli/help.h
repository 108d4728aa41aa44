// Prints a command's help from its option table.
#pragma once

#include "base/buffer.h"
#include "cli/options.h"

void help_print(const Usage *usage);
// One indented term, with its text wrapped beside it.
void help_print_entry(const char *term, const char *text);

// "a, b or c".
void help_append_choices(Buffer *text, const char *const *choices);
