// Fuzzes MCell.
#include "check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return check_pattern("#MCell 4.20\n", data, size);
}
