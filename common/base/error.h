// Why something failed: a code for programs and one line for a person.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// These are the protocol's error codes. Failed I/O of any kind is ERROR_STORAGE.
typedef enum ErrorCode {
    ERROR_NONE,
    ERROR_BAD_JSON,
    ERROR_UNKNOWN_TYPE,
    ERROR_BAD_REQUEST,
    ERROR_OUT_OF_RANGE,
    ERROR_FORBIDDEN,
    ERROR_RATE_LIMITED,
    ERROR_TOO_LARGE,
    ERROR_BAD_PATTERN,
    ERROR_UNSUPPORTED,
    ERROR_CONFLICT,
    ERROR_NOT_FOUND,
    ERROR_STORAGE,
    ERROR_CANCELLED,
    ERROR_CODE_COUNT,
} ErrorCode;

typedef struct Error {
    ErrorCode code;
    int64_t retry_ms; // ERROR_RATE_LIMITED: how long to wait before asking again
    char message[400];
} Error;

// Fills in *error. The message may quote a user's bytes, and the error's own earlier message: it
// comes out as one line of valid UTF-8.
void error_format(Error *error, ErrorCode code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// error_format() with the value false, for `return error_set(...)`. It is a macro so that
// compilers and analysers see that value.
#define error_set(...) (error_format(__VA_ARGS__), error_false())

static inline bool error_false(void) {
    return false;
}

// Fills in ERROR_RATE_LIMITED, adds the wait to the cause, and returns false.
bool error_rate_limited(Error *error, int64_t wait_ns, const char *cause);

// "bad_json", "unknown_type" and so on.
const char *error_code_name(ErrorCode code);
