// What all of a board's parts do to it.
#include "board/state.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

// What reading an entry back and applying it takes, at the least.
#define ENTRY_REPLAY_NS 4000

void board_stir(Board *board) {
    board->stirred = true;
    board->queue.look_again = true;
}

void board_refresh(Board *board) {
    if (!board->world)
        return;
    board->status.generation = world_generation(board->world);
    board->status.population = world_population(board->world);
}

static int64_t present_generation(const Board *board) {
    return board->world ? world_generation(board->world) : board->status.generation;
}

bool board_is_stepping(const Board *board) {
    return board->status.running || (board->task && !board->task->lets_tick);
}

static void describe_memory_limit(const Board *board, Error *error) {
    error_format(error, ERROR_TOO_LARGE,
                 "the world has reached the memory limit (--max-memory, %.1f MiB); an admin can "
                 "rewind, crop or clear it",
                 (double)board->world_config.max_memory_bytes / MIB);
}

bool board_can_advance(Board *board, Error *error) {
    if (world_generation(board->world) >= LARGEST_WHOLE_NUMBER)
        return error_set(error, ERROR_OUT_OF_RANGE,
                         "the board has reached the last generation that it can count");
    world_step(board->world, 0); // which frees what erasing has emptied, if memory is short
    if (world_memory_bytes(board->world) < board->world_config.max_memory_bytes)
        return true;
    describe_memory_limit(board, error);
    return false;
}

static void stop_for(Board *board, const Error *reason) {
    Status *status = &board->status;
    status->running = false;
    snprintf(status->reason, sizeof status->reason, "%.*s", (int)sizeof status->reason - 1,
             reason->message);
    log_write(&board->log, LOG_LEVEL_WARNING, "stopped: %s", status->reason);
    board->unstored = true;
    board->stored_at_ns = 0; // so that it is stored now, rather than within the second
    board_announce(board);
}

Advance board_advance(Board *board, int64_t generations) {
    int64_t room = LARGEST_WHOLE_NUMBER - world_generation(board->world);
    Advance advance =
        pace_advance(&board->pace, board->world, &board->clock, number_min(generations, room));
    if (advance.generations > 0) {
        undo_clear(board->undo);
        board->backlog.replay_ns += advance.spent_ns;
        board->unstored = true;
        board->publishing.wanted = true;
    }

    Error reason;
    if (advance.full)
        describe_memory_limit(board, &reason);
    else if (generations > room && advance.generations == room)
        advance.full = !board_can_advance(board, &reason);
    if (advance.full)
        stop_for(board, &reason);
    return advance;
}

void board_world_changed(Board *board) {
    board->pace = (Pace){0};
    board->publishing.wanted = true;
}

void board_set_world(Board *board, World *world) {
    board_refresh(board);
    world_destroy(board->world);
    board->world = world;
    if (world)
        world_set_memory_limit(world, board->world_config.max_memory_bytes);
    board->publishing.world_number++;
    board_world_changed(board);
    board_stir(board);
}

void board_hold_world(Board *board) {
    board->world_holds++;
}

void board_release_world(Board *board) {
    board->world_holds--;
    board_stir(board);
}

void board_note_write(Board *board, const Error *error) {
    Status *status = &board->status;
    bool was_failing = status->storage_error[0];
    if (was_failing == (error != NULL))
        return;
    if (error) {
        snprintf(status->storage_error, sizeof status->storage_error, "%.*s",
                 (int)sizeof status->storage_error - 1, error->message);
        log_write(&board->log, LOG_LEVEL_ERROR, "cannot write to %s: %s; changes are refused",
                  store_path(board->store), error->message);
    } else {
        status->storage_error[0] = '\0';
        log_write(&board->log, LOG_LEVEL_INFO, "writing to %s works again",
                  store_path(board->store));
    }
    board_announce(board);
}

void board_status_stored(Board *board) {
    board->stored_at_ns = board_now_ns(board);
    board_send_replies(board, &board->owed);
}

bool board_commit(Board *board, const Status *status, Error *error) {
    Status stored = *status;
    board_refresh(board);
    stored.generation = board->status.generation;
    stored.population = board->status.population;
    store_put_status(board->store, &stored, board->seq);
    if (!store_commit(board->store, error))
        return false;
    board->status = stored;
    board->unstored = false;
    board_note_write(board, NULL);
    board_status_stored(board);
    return true;
}

void board_refuse_change(Board *board, Error *error) {
    board_note_write(board, error);
    error_format(error, ERROR_STORAGE, "the change could not be stored: %s", error->message);
}

bool board_commit_change(Board *board, const Status *status, Error *error) {
    if (board_commit(board, status, error))
        return true;
    board_refuse_change(board, error);
    return false;
}

bool board_store_status(Board *board) {
    Error error;
    store_begin(board->store);
    if (board_commit(board, &board->status, &error))
        return true;
    board->unstored = true;
    board_note_write(board, &error);
    return false;
}

Entry board_make_entry(Board *board, const Command *command, int64_t seq) {
    return (Entry){
        .seq = seq,
        .generation = present_generation(board),
        .time_ms = clock_wall_ms(&board->clock),
        .player = command->player.id,
        .kind = request_name(command->request.type),
    };
}

void board_count_entry(Board *board, const Entry *entry, int64_t applying_ns) {
    board->backlog.replay_ns += number_max(applying_ns, ENTRY_REPLAY_NS);
    board->backlog.journal_bytes += entry_size_bytes(entry);
}

void board_reload_history(Board *board) {
    History history;
    Error error;
    if (store_read_history(board->store, &history, &error))
        board->history = history.info;
}

void board_give_job(Board *board, Worker *worker, Job *job) {
    board->jobs_out++;
    worker_add(worker, job);
}

void board_lend_store(Board *board, Job *job) {
    board->store_is_lent = true;
    job->store = board->store;
    board_give_job(board, board->keeper, job);
}

void board_finish_jobs(Board *board, Job *jobs) {
    for (Job *job = jobs, *next; job; job = next) {
        next = job->next;
        board->jobs_out--;
        if (job->store) {
            board->store_is_lent = false;
            board_note_write(board, job->succeeded ? NULL : &job->error);
        }
        if (job->finish)
            job->finish(board, job);
        board_stir(board);
    }
}

void board_post(Board *board, Event event) {
    event.generation = board->status.generation;
    event.population = board->status.population;
    event.seq = board->seq;
    if (mailbox_post(board->mailbox, memory_copy(&event, sizeof event)) && board->notify)
        board->notify(board->notify_context);
}

void board_announce(Board *board) {
    board_refresh(board);
    board_post(board, (Event){.kind = EVENT_STATUS,
                              .status = memory_copy(&board->status, sizeof board->status)});
}

static void send_reply(Board *board, Command *command) {
    // Counting a moving world for every reply would let viewers slow it. Frames keep the count
    // fresh.
    if (!board_is_stepping(board))
        board_refresh(board);
    command->next = NULL;
    command->reply.frame =
        publisher_frame_number(board->publishing.publisher) + board->publishing.wanted;
    board_post(board, (Event){.kind = EVENT_REPLY, .command = command});
}

void board_send_replies(Board *board, CommandList *commands) {
    for (Command *command = commands->first, *next; command; command = next) {
        next = command->next;
        send_reply(board, command);
    }
    *commands = (CommandList){0};
}

// Ends the errand. A reply that names no moment of its own gets the present one.
static Command *take_command(Board *board, Errand *errand) {
    Command *command = errand->command;
    errand->command = NULL;
    if (errand->under_way)
        board_stir(board);
    if (command->reply.seq == 0) {
        command->reply.generation = present_generation(board);
        command->reply.seq = board->seq;
    }
    return command;
}

void board_reply(Board *board, Errand *errand) {
    Command *command = take_command(board, errand);
    if (board->batch.is_open)
        command_list_add(&board->batch.replies, command);
    else
        send_reply(board, command);
}

void board_reply_once_stored(Board *board, Errand *errand) {
    command_list_add(&board->owed, take_command(board, errand));
}
