// What must hold whatever bytes are read as a pattern.
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Reads `opening` followed by the data, and aborts on a fault. The opening steers it to one parser.
int check_pattern(const char *opening, const uint8_t *data, size_t size);
