// Reads RLE.
#pragma once

#include "pattern/reader.h"

bool rle_read(Reader *reader);
