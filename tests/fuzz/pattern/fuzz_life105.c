// Fuzzes Life 1.05.
#include "check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return check_pattern("#Life 1.05\n.\n", data, size);
}
