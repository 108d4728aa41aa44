// A server's claim to a site. Claims have one order, so two servers that hear each other agree on
// which must give way.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CLAIM_TEXT_SIZE = 64,
};

typedef struct Claim {
    bool is_serving; // rather than starting
    uint64_t started_ms;
    uint64_t id; // random
} Claim;

// One that serves beats one that is starting, whatever their clocks say. Otherwise the elder wins.
bool claim_beats(Claim claim, Claim other);

void claim_format(Claim claim, char text[CLAIM_TEXT_SIZE]);
bool claim_parse(const char *bytes, size_t length, Claim *claim);
