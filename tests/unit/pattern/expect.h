// Assertions about what a pattern's text reads as.
#pragma once

#include "support/test.h"

#include "pattern/pattern.h"

#define GLIDER "bo$2bo$3o!"
#define ROOMY_LIMITS (&(PatternLimits){PATTERN_MAX_TEXT_BYTES, (size_t)1 << 30})

// Fails the test if it is refused.
Pattern read_bytes(const void *bytes, size_t length);

// `reading` is "X,Y GENERATION RULE CELLS": the top-left live corner, and the cells as RLE. It ends
// in " warning" if there is one. The pattern is freed.
void expect_pattern(Pattern pattern, const char *reading);
void expect_reading(const char *text, const char *reading);

void expect_bytes_refused(const void *bytes, size_t length, ErrorCode code, const char *message);
void expect_broken(const char *text, const char *message);
void expect_unsupported(const char *text, const char *message);
void expect_too_large(const char *text, const char *message);
