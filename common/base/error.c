// Why something failed: a code for programs and one line for a person.
#include "base/error.h"

#include "base/duration.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void error_format(Error *error, ErrorCode code, const char *format, ...) {
    Error made = {.code = code};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.message, sizeof made.message, format, arguments);
    va_end(arguments);
    text_make_plain(made.message);
    *error = made;
}

bool error_rate_limited(Error *error, int64_t wait_ns, const char *cause) {
    int64_t wait_ms = (wait_ns + MILLISECOND_NS - 1) / MILLISECOND_NS;
    error_format(error, ERROR_RATE_LIMITED, "%s; try again in %" PRId64 " ms", cause, wait_ms);
    error->retry_ms = wait_ms;
    return false;
}

const char *error_code_name(ErrorCode code) {
    static const char *const names[ERROR_CODE_COUNT] = {
        [ERROR_NONE] = "none",
        [ERROR_BAD_JSON] = "bad_json",
        [ERROR_UNKNOWN_TYPE] = "unknown_type",
        [ERROR_BAD_REQUEST] = "bad_request",
        [ERROR_OUT_OF_RANGE] = "out_of_range",
        [ERROR_FORBIDDEN] = "forbidden",
        [ERROR_RATE_LIMITED] = "rate_limited",
        [ERROR_TOO_LARGE] = "too_large",
        [ERROR_BAD_PATTERN] = "bad_pattern",
        [ERROR_UNSUPPORTED] = "unsupported",
        [ERROR_CONFLICT] = "conflict",
        [ERROR_NOT_FOUND] = "not_found",
        [ERROR_STORAGE] = "storage",
        [ERROR_CANCELLED] = "cancelled",
    };
    return names[code];
}
