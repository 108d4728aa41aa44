// Writes RLE.
#pragma once

#include "pattern/writer.h"

void rle_write(Writer *writer);
