// Fuzzes rules: whatever is read has a canonical spelling that reads as the same rule.
#include "check.h"

#include "base/memory.h"
#include "rule/rule.h"

#include <assert.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = memory_copy(data, size);
    Rule rule;
    Error error;
    if (rule_parse(text, &rule, &error)) {
        char canonical[RULE_TEXT_SIZE];
        rule_format(&rule, canonical);
        Rule again;
        bool read = rule_parse(canonical, &again, &error);
        assert(read && rule_equal(&rule, &again) && !(rule.next[0] && rule.states > 2));
    } else {
        assert(error.code == ERROR_BAD_REQUEST || error.code == ERROR_UNSUPPORTED);
    }
    free(text);
    return 0;
}
