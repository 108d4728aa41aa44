// Billing: what requests cost their senders at the board. Admins pay nothing.
//
// Edits are paid for beforehand. Reading is paid for afterwards, into debt if need be. Players' own
// buckets are kept here, since their ids are the board's; addresses' are the limiter's.
#pragma once

#include "channel/command.h"
#include "system/limiter.h"

typedef struct Billing Billing;

// A sandbox has quotas of its own, so it takes nothing of an address's shares of history and
// memory.
Billing *billing_create(Limiter *limiter, Clock clock, bool is_sandbox);
void billing_destroy(Billing *billing);

typedef struct EditPrice {
    int64_t cost; // in the terms of METER_EDITS
    int64_t journal_bytes;
    size_t memory_bytes;
    bool memory_is_short; // so that the address is held to its share
} EditPrice;

// The highest `cost` that they can ever pay.
int64_t billing_edit_limit(const Billing *billing, const Command *command);
// Fails with ERROR_RATE_LIMITED, or with ERROR_TOO_LARGE if waiting would not help.
bool billing_check_edit(Billing *billing, const Command *command, EditPrice price, Error *error);
void billing_charge_edit(Billing *billing, const Command *command, EditPrice price);

// The board's own limits, which hold whatever the flags say. `status` has its name and settings.

// The budget must be on. These are as in limiter.h.
int64_t billing_budget_left(Billing *billing, const Status *status, const Command *command);
bool billing_check_budget(Billing *billing, const Status *status, const Command *command,
                          int64_t cells, Error *error);
void billing_charge_budget(Billing *billing, const Status *status, const Command *command,
                           int64_t cells);
// Of the sender's colour.
bool billing_has_color(Billing *billing, const Status *status, const Command *command);
void billing_use_color(Billing *billing, const Status *status, const Command *command);

// These two fail with ERROR_RATE_LIMITED.
bool billing_may_read(Billing *billing, const Command *command, Error *error);
// Reading that holds up the tick also draws on one allowance that all share.
bool billing_may_pause(Billing *billing, const Command *command, Error *error);

// Charges a fixed price, and the time that the work took on top.
void billing_charge_reading(Billing *billing, const Command *command, int64_t price,
                            int64_t spent_ns);
void billing_charge_pause(Billing *billing, const Command *command, int64_t chunks);

// Studies have a meter of their own, so that a long one keeps nobody from editing. They are paid
// for as reading is, so only so many may be under way, on all boards together.
bool billing_may_study(Billing *billing, const Command *command, Error *error);
void billing_begin_study(Billing *billing, const Command *command);
void billing_end_study(Billing *billing, const Command *command, int64_t price, int64_t spent_ns);

// Timelapses have their own meter too. The likely time is paid beforehand, and any more at the end.
// Beginning one fails with ERROR_RATE_LIMITED.
bool billing_begin_timelapse(Billing *billing, const Command *command, int64_t likely_ns,
                             Error *error);
void billing_end_timelapse(Billing *billing, const Command *command, int64_t more_ns);
