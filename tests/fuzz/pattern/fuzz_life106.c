// Fuzzes Life 1.06.
#include "check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return check_pattern("#Life 1.06\n0 0\n", data, size);
}
