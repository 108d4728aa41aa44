// Hensel's letters, which name the arrangements of a cell's live neighbours up to symmetry.
#pragma once

// The letters for that many neighbours, in alphabetical order. 0 and 8 have none.
const char *rule_letters(int count);

// The live neighbours in a 3x3 neighbourhood, numbered as in Rule.next.
int rule_count_neighbors(unsigned neighborhood);

// The place of the neighbourhood's letter in rule_letters(); 0 where there are none.
int rule_letter_index(unsigned neighborhood);
