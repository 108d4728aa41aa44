// The `export` request. The cells are copied in slices while the world is held still, and written
// as text on another thread. One export runs at a time, which bounds their memory.
#include "base/memory.h"
#include "board/parts.h"
#include "board/requests.h"

#include <stdlib.h>

#define CHUNKS_PER_SLICE 2048
// One this small holds up the tick too little to count against what all share.
#define TRIFLING_CHUNKS 256
// So many bytes of the text make a unit of reading.
#define WRITTEN_BYTES_PER_UNIT 16

struct Export {
    Job job;
    Errand *errand;
    ChunkList chunks;
    size_t copied;
    bool is_copying;
    Pattern pattern;
    int64_t spent_ns;
};

static bool write_text(Job *job) {
    Export *exporting = job->context;
    Command *command = exporting->errand->command;
    size_t max_bytes = command->role == ROLE_ADMIN ? PATTERN_MAX_TEXT_BYTES : MAX_EXPORT_BYTES;
    bool written = pattern_write(&exporting->pattern, (PatternFormat)command->request.format,
                                 max_bytes, &command->reply.text, &command->reply.error);
    shape_destroy(exporting->pattern.shape);
    exporting->pattern.shape = NULL;
    return written;
}

static void conclude(Board *board, Export *exporting, int64_t price) {
    price += READING_PER_REQUEST + (int64_t)exporting->chunks.count * READING_PER_CHUNK;
    billing_charge_reading(board->billing, exporting->errand->command, price, exporting->spent_ns);
    shape_destroy(exporting->pattern.shape);
    chunk_list_free(&exporting->chunks);
    free(exporting);
    board->exporting = NULL;
}

static void finish(Board *board, Job *job) {
    Export *exporting = job->context;
    Errand *errand = exporting->errand;
    exporting->spent_ns += job->spent_ns;
    conclude(board, exporting,
             (int64_t)(errand->command->reply.text.length / WRITTEN_BYTES_PER_UNIT));
    board_reply(board, errand);
}

int64_t export_work(Board *board) {
    Export *exporting = board->exporting;
    if (!exporting || !exporting->is_copying)
        return NEVER_NS;
    if (board->closing) {
        board_release_world(board);
        conclude(board, exporting, 0);
        return NEVER_NS;
    }

    int64_t began_ns = board_now_ns(board);
    for (int i = 0; i < CHUNKS_PER_SLICE && exporting->copied < exporting->chunks.count; i++) {
        Point position = exporting->chunks.positions[exporting->copied++];
        Chunk chunk;
        world_read_chunk(board->world, 0, position, &chunk);
        chunk_clip(&chunk, position, exporting->errand->command->request.area);
        shape_add_bitmap(exporting->pattern.shape, position, &chunk.alive);
    }
    exporting->spent_ns += board_now_ns(board) - began_ns;
    if (exporting->copied < exporting->chunks.count)
        return AT_ONCE_NS;

    exporting->is_copying = false;
    board_release_world(board);
    board_give_job(board, board->reader, &exporting->job);
    return NEVER_NS;
}

static bool find_chunks(Board *board, Export *exporting, Error *error) {
    const Command *command = exporting->errand->command;
    size_t limit = command->role == ROLE_ADMIN ? SIZE_MAX : MAX_EXPORT_CHUNKS;
    if (!billing_may_read(board->billing, command, error))
        return false;
    if (!chunk_list_find(&exporting->chunks, board->world, command->request.area,
                         TRIFLING_CHUNKS)) {
        // Even finding that there are too many takes time, so the shared allowance is asked first.
        if (!billing_may_pause(board->billing, command, error))
            return false;
        exporting->chunks.count = 0;
        chunk_list_find(&exporting->chunks, board->world, command->request.area, limit);
        billing_charge_pause(board->billing, command, (int64_t)exporting->chunks.count);
    }
    return exporting->chunks.count <= limit ||
           error_set(error, ERROR_TOO_LARGE,
                     "only an admin may export more than %d chunks of 64x64 cells at once",
                     MAX_EXPORT_CHUNKS);
}

Outcome handle_export(Board *board, Errand *errand) {
    if (board->exporting || !board->world || (board->task && board->task->is_switching))
        return OUTCOME_WAIT;
    Export *exporting = memory_alloc(sizeof *exporting);
    exporting->job = (Job){.run = write_text, .finish = finish, .context = exporting};
    exporting->errand = errand;

    int64_t began_ns = board_now_ns(board);
    bool found = find_chunks(board, exporting, errand_error(errand));
    exporting->spent_ns = board_now_ns(board) - began_ns;
    if (!found) {
        conclude(board, exporting, 0);
        return OUTCOME_DONE;
    }
    exporting->pattern = (Pattern){.shape = shape_create(),
                                   .rule = board->status.rule,
                                   .has_rule = true,
                                   .generation = world_generation(board->world)};
    errand->command->reply.generation = exporting->pattern.generation;
    errand->command->reply.seq = board->seq;
    exporting->is_copying = true;
    board->exporting = exporting;
    board_hold_world(board);
    return OUTCOME_UNDER_WAY;
}
