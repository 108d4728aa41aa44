// MAP notation: a rule's whole table in base64, as in "MAPARYXfg" and "MAPARYXfg/3".
#pragma once

#include "rule/rule.h"

// Reads what follows "MAP", without spaces, into the rule's `next`, `neighborhood` and `states`.
bool map_notation_parse(const char *text, Rule *rule, Error *error);

// Writes "MAP" and the rest, with no terminating zero, and returns its end.
char *map_notation_format(const Rule *rule, char *out);
