// Fuzzes RLE.
#include "check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return check_pattern("x = 3, y = 3", data, size);
}
