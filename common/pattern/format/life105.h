// Reads and writes Life 1.05.
#pragma once

#include "pattern/reader.h"
#include "pattern/writer.h"

bool life105_read(Reader *reader);
void life105_write(Writer *writer);

// Sets the rule that "#N" or "#R" names. Life 1.06 has these lines too.
bool life105_read_rule(Reader *reader);
