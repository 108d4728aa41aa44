// The fields of `identify` and `census`, for their acks and for `run --identify`.
#pragma once

#include "analysis/report.h"

#include <cjson/cJSON.h>

// Each adds its fields to the object itself.
void json_spread_identity(cJSON *object, const Identity *identity);
void json_spread_census(cJSON *object, const ObjectCensus *census);
