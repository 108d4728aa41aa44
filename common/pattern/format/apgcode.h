// Reads apgcodes, bare or in a Catagolue address.
#pragma once

#include "pattern/reader.h"

bool apgcode_read(Reader *reader);

// Where the code begins, in a line that is one or is its address. Otherwise NULL.
const char *apgcode_find(Span line);
