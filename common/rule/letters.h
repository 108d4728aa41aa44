// Hensel's letters, which name the arrangements of a cell's live neighbours up to symmetry.
// Neighbourhoods are 3x3 squares, numbered as in Rule.next.
#pragma once

#include "rule/rule.h"

// The letters for that many neighbours, in alphabetical order. 0 and 8 have none.
const char *rule_letters(int count);

// The place of the neighbourhood's letter in rule_letters(); 0 where there are none.
int rule_letter_index(unsigned neighborhood);

// One of the arrangements that have the letter at that place.
unsigned rule_letter_example(int count, int index);

// Whether letters can spell the rule: it is the same however it is turned or reflected.
bool rule_letters_suffice(const Rule *rule);
