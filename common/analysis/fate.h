// Follows a pattern until it recurs, dies, settles or proves to be a gun.
#pragma once

#include "analysis/cycle.h"

// Fills in all of the identity but its summary. If `latest` is not NULL, it gets the last census
// that was taken on the way, whose `rows` are NULL if there was none. False, with nothing to free,
// if the pattern could not even be loaded.
bool fate_follow(Cycles *cycles, const Pattern *pattern, Identity *identity, ObjectCensus *latest);
