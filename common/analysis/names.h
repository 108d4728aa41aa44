// The usual names of common and well-known objects in B3/S23.
#pragma once

#include "rule/rule.h"

typedef struct ObjectName {
    const char *apgcode;
    const char *name;
} ObjectName;

// It ends with {0}.
extern const ObjectName OBJECT_NAMES[];

// NULL in any other rule, or if it has none. The grid makes no difference.
const char *name_of_object(const Rule *rule, const char *apgcode);
