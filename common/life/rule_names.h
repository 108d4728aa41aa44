// The names by which people know rules.
#pragma once

// The notation for a name, or NULL. Only the name's letters and digits count, in either case.
const char *rule_find_name(const char *name);
