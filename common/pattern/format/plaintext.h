// Reads and writes plaintext (.cells).
#pragma once

#include "pattern/reader.h"
#include "pattern/writer.h"

bool plaintext_read(Reader *reader);
void plaintext_write(Writer *writer);
