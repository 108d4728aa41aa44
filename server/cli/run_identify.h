// What `lifeboard run --identify` and `--census` print.
#pragma once

#include "pattern/pattern.h"

// Each prints one line of JSON, with the fields of that request's ack.
bool run_print_identity(const Pattern *pattern, size_t max_memory_bytes, Error *error);
bool run_print_census(const Pattern *pattern, size_t max_memory_bytes, Error *error);
