// Finds the format of a text, and where the pattern begins.
#pragma once

#include "pattern/reader.h"

// Sets reader->body. NULL, with an error, if the text has no format that we read.
FormatReader *detect_format(Reader *reader);
