// Scripts, which we do not run: Golly's programs, and LifeViewer's commands in a pattern's
// comments.
#pragma once

#include "pattern/span.h"

// The kind of Golly script that a line is a statement of, such as "Golly Lua scripts", or NULL.
const char *script_kind(Span line);

// Whether a line opens a string or comment of Lua or Python that goes on below it.
bool script_opens_quote(Span line);

// Finds the first LifeViewer command, between "[[" and "]]", that adds or removes cells.
bool script_find_cell_command(Span text, Span *command);
