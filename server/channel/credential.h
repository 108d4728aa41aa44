// A credential: what a token gives.
#pragma once

#include "protocol/records.h"

// {0} is no token.
typedef struct Credential {
    Role role;
    bool is_moderator;
    bool is_mains;       // the token is the main board's
    int64_t invite;      // its id, or 0
    int64_t admin_token; // which of the admin tokens so far, from 1; or 0
} Credential;
