// Making, hashing and comparing secrets, with OpenSSL's libcrypto.
#include "system/secret.h"

#include "base/memory.h"

#include <inttypes.h>
#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t secret_make_seed(void) {
    uint64_t seed;
    if (RAND_bytes((unsigned char *)&seed, sizeof seed) != 1) {
        fputs("lifeboard: the system gives no random numbers\n", stderr);
        abort();
    }
    return seed;
}

void secret_make_token(char token[TOKEN_SIZE]) {
    snprintf(token, TOKEN_SIZE, "%016" PRIx64 "%016" PRIx64, secret_make_seed(),
             secret_make_seed());
}

void secret_derive_token(const char *secret, const char *purpose, char token[TOKEN_SIZE]) {
    Digest code;
    memory_check(HMAC(EVP_sha256(), secret, (int)strlen(secret), (const unsigned char *)purpose,
                      strlen(purpose), code.bytes, NULL));
    for (size_t i = 0; i < TOKEN_CHARACTERS / 2; i++)
        snprintf(token + 2 * i, 3, "%02x", code.bytes[i]);
}

Digest secret_digest(const char *secret) {
    return secret_digest_bytes(secret, strlen(secret));
}

Digest secret_digest_bytes(const void *bytes, size_t length) {
    Digest digest;
    SHA256(bytes, length, digest.bytes);
    return digest;
}

bool secret_equal(const Digest *a, const Digest *b) {
    return CRYPTO_memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}
