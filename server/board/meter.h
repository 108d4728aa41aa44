// The meter: what each player and each address has spent on editing and on reading.
//
// Edits are paid for beforehand, at a price that users can work out. Reading is paid for
// afterwards, into debt if need be, in units of about a microsecond. Admins pay nothing.
#pragma once

#include "board/command.h"
#include "system/clock.h"

typedef struct Meter Meter;

// A `cell_rate` of 0 makes everything free.
Meter *meter_create(double cell_rate, Clock clock);
void meter_destroy(Meter *meter);

// The cost of the dearest edit that they may ever make.
int64_t meter_edit_limit(const Meter *meter, const Command *command);
// These three fail with ERROR_RATE_LIMITED.
bool meter_pay_for_edit(Meter *meter, const Command *command, int64_t cost, Error *error);
bool meter_may_read(Meter *meter, const Command *command, Error *error);
// Reading that holds up the tick also draws on one allowance that all share.
bool meter_may_pause(Meter *meter, const Command *command, Error *error);

// Charges a fixed price, and the time that the work took on top.
void meter_charge_reading(Meter *meter, const Command *command, int64_t price, int64_t spent_ns);
void meter_charge_pause(Meter *meter, const Command *command, int64_t chunks);
