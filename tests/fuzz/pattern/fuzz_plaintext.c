// Fuzzes plaintext.
#include "check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return check_pattern("!\n.", data, size);
}
