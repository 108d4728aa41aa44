// Fuzzes dblife.
#include "check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return check_pattern("!\n2k", data, size);
}
