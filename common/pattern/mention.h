// Rules that a pattern's comments mention. Plaintext has no place for a rule, so that is where
// people put one.
#pragma once

#include "pattern/reader.h"

// For a pattern that sets no rule: warns if the text above its cells names another than is assumed.
void mention_check_rule(Reader *reader);
