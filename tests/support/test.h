// cmocka, with the headers that it needs first.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <string.h>

// Defines a test that takes no fixture.
#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *searched = (text);                                                             \
        if (!strstr(searched, (part)))                                                             \
            fail_msg("\"%s\" does not contain \"%s\"", searched, (part));                          \
    } while (0)
