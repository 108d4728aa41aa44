// The table of requests: each one's name, role, cost and fields. Private to protocol/.
#pragma once

#include "protocol/field.h"

enum {
    MAX_REQUEST_FIELDS = 5
};

typedef struct RequestRow {
    const char *name;
    Role role;
    double cost;
    Field fields[MAX_REQUEST_FIELDS + 1]; // ends with one that has no name
} RequestRow;

extern const RequestRow REQUEST_TABLE[REQUEST_TYPE_COUNT];
