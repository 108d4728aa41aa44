// The names by which people know rules.
#pragma once

// The notation for a name in lower case and without spaces, or NULL. A hyphen or its like may join
// the name's words; any other sign makes it another name, as in "conway++".
const char *rule_find_name(const char *name);
