// The table of requests. Private to protocol/.
#pragma once

#include "protocol/field.h"

enum {
    MAX_REQUEST_FIELDS = 9
};

typedef struct RequestRow {
    const char *name;
    Role role;
    double cost;
    unsigned traits;
    Field fields[MAX_REQUEST_FIELDS + 1];                // ends with one that has no name
    bool (*check)(const Request *request, Error *error); // of the fields together; may be NULL
} RequestRow;

const RequestRow *request_table_row(RequestType type);
