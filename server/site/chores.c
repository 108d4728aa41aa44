// Creating, opening, closing and deleting a board's files.
#include "site/chores.h"

#include "base/memory.h"
#include "store/store.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool open_board(Chore *chore, const char *folder) {
    BoardConfig config = chore->config;
    config.folder = folder;
    chore->channel = channel_create();
    chore->board = board_open(&config, chore->channel, &chore->error);
    if (!chore->board)
        channel_destroy(chore->channel);
    return chore->board;
}

static void close_board(Chore *chore, void (*close)(Board *board)) {
    if (!chore->board)
        return;
    close(chore->board);
    channel_destroy(chore->channel);
    chore->board = NULL;
}

static void read_summary(Chore *chore, const char *folder) {
    summary_read(folder, &chore->summary, &chore->error);
    chore->usage = folders_measure(folder);
}

static bool is_full_disk(const Error *error) {
    return store_error_is_full_disk(error) || strstr(error->message, strerror(ENOSPC));
}

static void create(Chore *chore) {
    Error *error = &chore->error;
    if (folders_make_draft(chore->data, &chore->draft, error) &&
        blank_write(chore->blank, chore->draft.data, error) &&
        open_board(chore, chore->draft.data)) {
        close_board(chore, board_close);
        read_summary(chore, chore->draft.data);
    }
    if (error->code == ERROR_STORAGE) { // its paths are for the host alone
        log_write(&chore->config.log, LOG_LEVEL_ERROR, "%s", error->message);
        error_format(error, ERROR_STORAGE, "the new board could not be stored%s",
                     is_full_disk(error) ? ": " SQL_DISK_FULL : "");
    }
    if (error->code || !folders_publish(chore->data, chore->draft.data, chore->config.name, error))
        folders_remove_draft(chore->draft.data);
}

static bool run(Job *job) {
    Chore *chore = (Chore *)job;
    const char *name = chore->config.name;
    Buffer folder = name && chore->data ? folders_path(chore->data, name) : (Buffer){0};
    switch (chore->kind) {
    case CHORE_CREATE:
        if (chore->data)
            create(chore);
        else
            open_board(chore, NULL);
        break;
    case CHORE_OPEN:
        open_board(chore, name ? folder.data : chore->data);
        break;
    case CHORE_WITHDRAW:
        if (chore->data)
            folders_withdraw(chore->data, name, &chore->draft, &chore->error);
        break;
    case CHORE_REMOVE:
        close_board(chore, board_discard);
        if (chore->draft.data)
            folders_remove_draft(chore->draft.data);
        break;
    case CHORE_READ:
    case CHORE_CLOSE:
        close_board(chore, board_close);
        if (name)
            read_summary(chore, folder.data);
    }
    buffer_free(&folder);
    return false;
}

Chore *chore_create(ChoreKind kind, const char *data, const BoardConfig *config) {
    Chore *chore = memory_alloc(sizeof *chore);
    *chore = (Chore){.job.run = run, .kind = kind, .data = data, .config = *config};
    return chore;
}

void chore_destroy(Chore *chore) {
    buffer_free(&chore->summary.stored.thumbnail.chunks);
    buffer_free(&chore->draft);
    free(chore);
}
