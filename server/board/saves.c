// Named saves: `save`, `saves` and `delete_save`.
#include "base/memory.h"
#include "board/capture.h"
#include "board/parts.h"
#include "board/requests.h"
#include "store/images.h"

typedef struct Saving {
    Task task;
    Capture *capture;
    int64_t image;
    bool is_captured;
} Saving;

static void name_image(Board *board, Saving *saving, Error *error) {
    store_begin(board->store);
    store_put_named_save(board->store, saving->task.errand->command->request.name, saving->image,
                         clock_wall_ms(&board->clock));
    upkeep_want_tidy(board);
    board_commit_change(board, &board->status, error);
}

static int64_t work(Board *board, Task *task) {
    Saving *saving = (Saving *)task;
    Reply *reply = &task->errand->command->reply;
    if (!saving->is_captured) {
        if (!saving->capture) { // so that the ack names the generation that was saved
            reply->generation = world_generation(board->world);
            reply->seq = board->seq;
        }
        Progress progress =
            capture_present(board, &saving->capture, board->closing, &saving->image, &reply->error);
        if (progress == PROGRESS_FAILED)
            task_end(board, task);
        if (progress != PROGRESS_DONE)
            return progress_due_ns(progress);
        saving->is_captured = true;
    }
    if (!board->store_is_lent) {
        name_image(board, saving, &reply->error);
        task_end(board, task);
    }
    return NEVER_NS;
}

Outcome handle_save(Board *board, Errand *errand) {
    Error *error = errand_error(errand);
    int64_t count;
    if (!store_count_named_saves(board->store, errand->command->request.name, &count, error))
        return OUTCOME_DONE;
    if (count >= MAX_NAMED_SAVES) {
        error_format(error, ERROR_TOO_LARGE,
                     "a board keeps at most %d named saves; delete one first", MAX_NAMED_SAVES);
        return OUTCOME_DONE;
    }
    Saving *saving = memory_alloc(sizeof *saving);
    saving->task = (Task){.errand = errand, .work = work, .lets_tick = true};
    task_begin(board, &saving->task);
    return OUTCOME_UNDER_WAY;
}

Outcome handle_saves(Board *board, Errand *errand) {
    Reply *reply = &errand->command->reply;
    store_read_saves(board->store, &reply->saves, &reply->save_count, &reply->error);
    return OUTCOME_DONE;
}

Outcome handle_delete_save(Board *board, Errand *errand) {
    const char *name = errand->command->request.name;
    store_begin_freeing(board->store);
    bool found = store_delete_save(board->store, name);
    if (board_commit_change(board, &board->status, errand_error(errand)) && !found)
        error_format(errand_error(errand), ERROR_NOT_FOUND, "there is no save called \"%s\"", name);
    upkeep_want_tidy(board);
    return OUTCOME_DONE;
}
