// Holds a board to its quotas of memory, disk and processor time. The main board has no commons,
// and for it these do nothing.
#pragma once

#include "base/bucket.h"
#include "board/parts.h"

typedef struct BoardQuota BoardQuota;

// The bucket holds its processor time, and outlasts it so that sleeping gains nothing.
BoardQuota *quota_create(const Parts *parts, Bucket *processor_time);
void quota_destroy(BoardQuota *quota);

// Takes note of what the board has used, `spent_ns` being all its processor time from its
// opening on, and stops it if that is too much. A running board with an arena is slowed instead.
// Returns true if long requests are to be cut short.
bool quota_review(BoardQuota *quota, int64_t spent_ns);
void quota_set_store_bytes(BoardQuota *quota, size_t store_bytes);

// Claims memory for a new board's world, and fails if there is not so much left.
bool quota_admit_world(BoardQuota *quota, Error *error);
// Fails, and says why, if the request would take more of what has run out.
bool quota_admit(const BoardQuota *quota, const Request *request, Error *error);
// Whether it has both processor time and disk space left.
bool quota_may_run(const BoardQuota *quota, Error *error);
