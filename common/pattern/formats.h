// Each format's reader and writer, and how its lines are recognised.
#pragma once

#include "pattern/reader.h"
#include "pattern/writer.h"

// Reads reader->body, and those comments above it that mean something.
typedef bool FormatReader(Reader *reader);

// Finds the format of reader->text and sets reader->body. NULL if there is none that we read.
FormatReader *detect_format(Reader *reader);

bool rle_read(Reader *reader);
void rle_write(Writer *writer);

bool plaintext_read(Reader *reader);
void plaintext_write(Writer *writer);

bool life105_read(Reader *reader);
void life105_write(Writer *writer);
// Sets the rule that "#N" or "#R" names, as Life 1.06 does too.
bool life105_read_rule(Reader *reader);

bool life106_read(Reader *reader);
void life106_write(Writer *writer);

bool dblife_read(Reader *reader);
bool dblife_is_placement(Span line);

bool macrocell_read(Reader *reader);
void macrocell_write(Writer *writer);

bool apgcode_read(Reader *reader);
// Where the code begins, in a line that is one or is its Catagolue address. Otherwise NULL.
const char *apgcode_find(Span line);
