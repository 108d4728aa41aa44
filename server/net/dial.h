// Finds out at which of a host's addresses a server answers, or why none does.
#pragma once

#include "net/url.h"

// On success `address` is numeric.
bool dial(const Url *url, char address[URL_HOST_SIZE], Error *error);
