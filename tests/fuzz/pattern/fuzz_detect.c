// Fuzzes gzip, text encodings and the detection of formats.
#include "check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return check_pattern("", data, size);
}
