// When to ask a board to end a season, and to file one.
#include "site/steward.h"

#include <stdio.h>

// It is also how soon a change to the wall clock is noticed.
#define RETRY_NS (60 * SECOND_NS)

static const Status *status_of(const Steward *steward) {
    return room_stats(steward->room).status;
}

void steward_start(Steward *steward, Room *room, Clock clock, Log log) {
    *steward = (Steward){room, clock, log, .filed = ABSENT};
    steward->filing_due_ns = status_of(steward)->season.number > 1 ? AT_ONCE_NS : NEVER_NS;
    steward_work(steward);
}

static int64_t end_due_ns(const Steward *steward) {
    const Status *status = status_of(steward);
    if (steward->is_ending || !status->season.ends_ms || status->storage_error[0])
        return NEVER_NS;
    int64_t left_ms = number_min(status->season.ends_ms - clock_wall_ms(&steward->clock),
                                 RETRY_NS / MILLISECOND_NS);
    return left_ms > 0 ? clock_now_ns(&steward->clock) + left_ms * MILLISECOND_NS
                       : steward->end_retry_ns;
}

int64_t steward_deadline_ns(const Steward *steward) {
    return number_min(end_due_ns(steward), steward->is_filing ? NEVER_NS : steward->filing_due_ns);
}

static void ask(const Steward *steward, RequestType type, int64_t season) {
    Request request = request_make(type);
    request.season = season;
    Command *command = command_create(&request);
    command->role = ROLE_OWNER;
    snprintf(command->player.name, sizeof command->player.name, "the schedule");
    room_submit(steward->room, command);
}

void steward_work(Steward *steward) {
    int64_t end_ns = end_due_ns(steward);
    int64_t now_ns = clock_now_ns(&steward->clock);
    if (end_ns <= now_ns) {
        steward->is_ending = true;
        ask(steward, REQUEST_END_SEASON, status_of(steward)->season.number);
    }
    if (!steward->is_filing && steward->filing_due_ns <= now_ns) {
        steward->is_filing = true;
        steward->filing_due_ns = NEVER_NS;
        ask(steward, REQUEST_FILE_SEASON, steward->filed);
    }
}

// Logs the first of a run of failures, and returns when to try again.
static int64_t note_failure(const Steward *steward, Error *last, const Error *error,
                            const char *what) {
    if (last->code != error->code)
        log_write(&steward->log, log_owners_level(&steward->log, LOG_LEVEL_WARNING),
                  "cannot %s yet, and will keep trying: %s", what, error->message);
    *last = *error;
    return clock_now_ns(&steward->clock) + RETRY_NS;
}

void steward_take_event(Steward *steward, const Event *event) {
    const Command *command = event->command;
    if (!command || command->request.type != REQUEST_END_SEASON)
        return;
    const Error *error = &command->result.error;
    if (error->code == ERROR_NONE) {
        steward->filing_due_ns = steward->end_retry_ns = AT_ONCE_NS;
        steward->end_failure = *error;
    }
    if (command->player.id != 0)
        return;
    steward->is_ending = false;
    // After a conflict, the status has another end already.
    if (error->code != ERROR_NONE && error->code != ERROR_CONFLICT)
        steward->end_retry_ns =
            note_failure(steward, &steward->end_failure, error, "end the season");
}

void steward_finish_filing(Steward *steward, const Command *command) {
    const Error *error = &command->result.error;
    steward->is_filing = false;
    steward->filed = ABSENT;
    if (error->code != ERROR_NONE) {
        int64_t retry_ns =
            note_failure(steward, &steward->filing_failure, error, "archive a season");
        steward->filing_due_ns = number_min(steward->filing_due_ns, retry_ns);
    } else if (command->seed) {
        steward->filed = command->seed->season.number;
        steward->filing_due_ns = AT_ONCE_NS;
    } else {
        steward->filing_failure = *error;
    }
}

bool steward_is_settled(const Steward *steward) {
    return !steward->is_filing && steward->filing_due_ns != AT_ONCE_NS;
}
