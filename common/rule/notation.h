// Birth and survival notation, as in "B3/S23", "23/3", "B2-a/S12", "B2/S34H" and "345/2/4".
#pragma once

#include "rule/rule.h"

enum {
    NOTATION_COUNTS = 9 // a cell has from 0 to 8 live neighbours
};

typedef struct Notation {
    // For each count of neighbours, a bit for each of its letters that the rule has.
    unsigned birth[NOTATION_COUNTS], survival[NOTATION_COUNTS];
    Neighborhood neighborhood;
    int states;
} Notation;

// Reads notation or a name, in lower case and without spaces. It fails as rule_parse() does.
bool notation_parse(const char *text, Notation *notation, Error *error);
// Reads a number of states and moves past it, if there is one: "/3", "/C3", "/G3" or "G3".
bool notation_parse_states(const char **at, int *states, Error *error);

// These write the shortest spelling, with no terminating zero, and return its end.
char *notation_format(const Notation *notation, char *out);
// "/3" or the like, and nothing for two states.
char *notation_format_states(int states, char *out);
