// Making, hashing and comparing secrets.
#pragma once

#include "protocol/records.h"

// 128 random bits in hexadecimal.
void secret_make_token(char token[TOKEN_SIZE]);
// A token that only those who know the secret can work out, and that differs for each purpose.
void secret_derive_token(const char *secret, const char *purpose, char token[TOKEN_SIZE]);
uint64_t secret_make_seed(void);

Digest secret_digest(const char *secret);
Digest secret_digest_bytes(const void *bytes, size_t length);
// Takes the same time wherever they differ.
bool secret_equal(const Digest *a, const Digest *b);
