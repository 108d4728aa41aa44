// Reads and writes Life 1.06.
#pragma once

#include "pattern/reader.h"
#include "pattern/writer.h"

bool life106_read(Reader *reader);
void life106_write(Writer *writer);
