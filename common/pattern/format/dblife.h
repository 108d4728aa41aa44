// Reads dblife.
#pragma once

#include "pattern/reader.h"

bool dblife_read(Reader *reader);

// Whether the line is a placement, such as "4k28h@!".
bool dblife_is_placement(Span line);
