// Writes apgcodes: the shortest, and then the first in ASCII, of an object's spellings in the
// extended Wechsler format.
#pragma once

#include "analysis/cell_list.h"
#include "analysis/report.h"
#include "analysis/symmetry.h"
#include "base/buffer.h"

enum {
    APGCODE_MAX_LENGTH = 1280 // after the prefix, as in Catagolue
};

// Spells one phase in one orientation, and keeps that in *best, which starts as {0}, if it is
// better. Returns the effort.
int64_t apgcode_consider(Buffer *best, const CellList *cells, Symmetry symmetry);

// The code, for the caller to free. If every spelling was too long it is Catagolue's word for
// oversized objects, such as "ov_p46".
char *apgcode_finish(const Buffer *best, const Species *species);
