// Says in one sentence what a pattern is.
#pragma once

#include "analysis/report.h"

// Writes the identity's summary from its other fields.
void sentence_write_summary(Identity *identity);
