// Birth and survival notation, as in "B3/S23", "23/3" and "B2-a/S12".
#pragma once

#include "base/error.h"

enum {
    NOTATION_COUNTS = 9 // a cell has from 0 to 8 live neighbours
};

// For each count of neighbours, a bit for each of its letters that the rule has.
typedef struct Notation {
    unsigned birth[NOTATION_COUNTS], survival[NOTATION_COUNTS];
} Notation;

// Reads notation or a name, in lower case and without spaces. It fails as rule_parse() does.
bool notation_parse(const char *text, Notation *notation, Error *error);

// Writes the shortest spelling, with no terminating zero, and returns its end.
char *notation_format(const Notation *notation, char *out);
