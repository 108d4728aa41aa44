// A claim travels as text: "serving" or "starting", the time of the start, and the id.
#include "link/claim.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool claim_beats(Claim claim, Claim other) {
    if (claim.is_serving != other.is_serving)
        return claim.is_serving;
    if (claim.started_ms != other.started_ms)
        return claim.started_ms < other.started_ms;
    return claim.id < other.id;
}

void claim_format(Claim claim, char text[CLAIM_TEXT_SIZE]) {
    snprintf(text, CLAIM_TEXT_SIZE, "%s %" PRIu64 " %" PRIu64,
             claim.is_serving ? "serving" : "starting", claim.started_ms, claim.id);
}

bool claim_parse(const char *bytes, size_t length, Claim *claim) {
    char text[CLAIM_TEXT_SIZE] = "";
    if (length == 0 || length >= sizeof text)
        return false;
    memcpy(text, bytes, length);
    char *rest = text + strcspn(text, " ");
    claim->is_serving = strncmp(text, "serving ", strlen("serving ")) == 0;
    claim->started_ms = strtoull(rest, &rest, 10);
    claim->id = strtoull(rest, &rest, 10);

    char again[CLAIM_TEXT_SIZE];
    claim_format(*claim, again);
    return strcmp(text, again) == 0;
}
