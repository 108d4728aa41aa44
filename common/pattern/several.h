// Texts that hold several patterns. One is read, and the others earn a warning.
#pragma once

#include "pattern/reader.h"

// For a format that has no end mark: ends the reader's text where a second pattern begins.
void several_end_at_second(Reader *reader);

// Warns if text that is skipped, above a pattern or after its end mark, holds another.
void several_check_skipped(Reader *reader, Span skipped);
