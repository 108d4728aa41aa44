// Named saves. The board runs on while one is made, but other changes wait.
#include "board/history/saves.h"

#include "base/memory.h"
#include "board/committer.h"
#include "board/game.h"
#include "board/history/capture.h"
#include "board/history/timeline.h"
#include "system/limits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Saving {
    const Parts *parts;
    Capture *capture;
} Saving;

static Next name_image(Task *task, void *state) {
    const Saving *saving = state;
    const Parts *parts = saving->parts;
    Command *command = task_command(task);
    const char *name = command->request.name;
    Save save = timeline_make_save(parts->timeline, command, capture_result(saving->capture).image);
    snprintf(save.info.name, sizeof save.info.name, "%s", name);
    Save replaced;
    store_begin(parts->store);
    bool replaces = store_set_save_aside(parts->store, name, save.info.time_ms, &replaced);
    store_add_save(parts->store, &save);
    if (committer_commit(parts->committer, game_status(parts->game), task_error(task)) && replaces)
        buffer_append_text(&command->result.saved, replaced.info.name);
    return TASK_DONE;
}

static Next make_image(Task *task, void *state) {
    Saving *saving = state;
    task_hold(task, RESOURCE_IMAGES);
    game_stamp(saving->parts->game, &task_command(task)->result);
    return capture_present(saving->capture, task,
                           NEXT(name_image, saving, .needs = RESOURCE_STORE));
}

static void release(void *state) {
    Saving *saving = state;
    timeline_set_wants_tidy(saving->parts->timeline, true);
    capture_destroy(saving->capture);
    free(saving);
}

Outcome handle_save(const Parts *parts, Command *command) {
    int64_t count;
    if (!store_count_named_saves(parts->store, command->request.name, &count,
                                 &command->result.error))
        return OUTCOME_DONE;
    if (count >= MAX_NAMED_SAVES)
        return command_refuse(command, ERROR_TOO_LARGE,
                              "a board keeps at most %d named saves; delete one first",
                              MAX_NAMED_SAVES);
    Saving *saving = memory_alloc(sizeof *saving);
    *saving = (Saving){parts, capture_create(parts)};
    return scheduler_start(parts->scheduler, command, RESOURCE_CHANGES,
                           NEXT(make_image, saving, .needs = RESOURCE_IMAGES), release);
}

Outcome handle_saves(const Parts *parts, Command *command) {
    Result *result = &command->result;
    store_read_saves(parts->store, &result->saves, &result->count, &result->error);
    return OUTCOME_DONE;
}

Outcome handle_delete_save(const Parts *parts, Command *command) {
    const char *name = command->request.name;
    if (strcmp(name, game_status(parts->game)->settings.season_save) == 0)
        return command_refuse(command, ERROR_CONFLICT,
                              "each season begins from \"%s\"; choose another season_save first",
                              name);
    store_begin_freeing(parts->store);
    bool found = store_delete_save(parts->store, name);
    timeline_set_wants_tidy(parts->timeline, true);
    if (committer_commit(parts->committer, game_status(parts->game), &command->result.error) &&
        !found)
        return command_refuse(command, ERROR_NOT_FOUND, "there is no save called \"%s\"", name);
    return OUTCOME_DONE;
}
