// Making, hashing and comparing secrets.
#pragma once

#include "protocol/records.h"

enum {
    TOKEN_CHARACTERS = 32,
    TOKEN_SIZE = TOKEN_CHARACTERS + 1,
};

// 128 random bits in hexadecimal.
void secret_make_token(char token[TOKEN_SIZE]);
uint64_t secret_make_seed(void);

Digest secret_digest(const char *secret);
// Takes the same time wherever they differ.
bool secret_equal(const Digest *a, const Digest *b);
