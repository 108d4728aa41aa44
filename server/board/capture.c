// Copying a world, and handing its pieces to the keeper.
#include "board/capture.h"

#include "base/memory.h"
#include "board/parts.h"
#include "store/images.h"

#include <stdlib.h>

// A piece is cut once it is this long, and packed pieces are written once they come to as much.
#define PIECE_BYTES (256 * KIB)
// A long slice, since the tick is waiting for the copy, and would also wait for any frame in
// between.
#define PIECES_PER_SLICE 16
#define MAX_WAITING_PIECES 256
#define LONG_TURN_NS (4 * SLICE_NS)

typedef struct Piece {
    struct Piece *next;
    Buffer bytes;
} Piece;

typedef struct PieceList {
    Piece *first, *last;
    size_t count, bytes;
} PieceList;

struct Capture {
    World *world; // NULL once it is copied
    ChunkList chunks;
    size_t copied;
    int64_t began_ns;
    PieceList raw;
    Error error;
    Captured result;

    // The keeper's, while the job is out.
    Job job;
    bool job_is_out;
    int64_t given_ns;
    PieceList in_hand;
    PieceList packed;
    Image image;
    bool frees_space;
};

static void push(PieceList *list, Piece *piece) {
    piece->next = NULL;
    *(list->first ? &list->last->next : &list->first) = piece;
    list->last = piece;
    list->count++;
    list->bytes += piece->bytes.length;
}

static Piece *pop(PieceList *list) {
    Piece *piece = list->first;
    list->first = piece->next;
    list->count--;
    list->bytes -= piece->bytes.length;
    return piece;
}

static void empty(PieceList *list) {
    while (list->first) {
        Piece *piece = pop(list);
        buffer_free(&piece->bytes);
        free(piece);
    }
}

Capture *capture_begin(Board *board, World *world) {
    int64_t began_ns = board_now_ns(board);
    Capture *capture = memory_alloc(sizeof *capture);
    capture->world = world;
    capture->began_ns = began_ns;
    capture->image = (Image){.generation = world_generation(world),
                             .population = world_population(world),
                             .rule = *world_rule(world)};
    chunk_list_find_all(&capture->chunks, world);
    if (world == board->world)
        board_hold_world(board);
    capture->result.cost_ns = board_now_ns(board) - began_ns;
    return capture;
}

void capture_use_reserve(Capture *capture) {
    capture->frees_space = true;
}

static void let_go_of_world(Board *board, Capture *capture) {
    if (capture->world && capture->world == board->world) {
        board_release_world(board);
        capture->result.held_ns = board_now_ns(board) - capture->began_ns;
    }
    capture->world = NULL;
    chunk_list_free(&capture->chunks);
}

// Even an empty world makes one.
static void copy_piece(Board *board, Capture *capture) {
    Piece *piece = memory_alloc(sizeof *piece);
    // Growing it by steps would touch several times the memory.
    buffer_extend(&piece->bytes, PIECE_BYTES + 2 * sizeof(Chunk));
    buffer_truncate(&piece->bytes, 0);
    while (capture->copied < capture->chunks.count && piece->bytes.length < PIECE_BYTES) {
        Point position = capture->chunks.positions[capture->copied++];
        Chunk chunk;
        world_read_chunk(capture->world, 0, position, &chunk);
        writes_add_paint(&piece->bytes, position, &chunk);
    }
    push(&capture->raw, piece);
    if (capture->copied == capture->chunks.count)
        let_go_of_world(board, capture);
}

static bool can_copy(const Capture *capture) {
    return capture->world && capture->raw.count < MAX_WAITING_PIECES;
}

static bool pack_pieces(Job *job) {
    Capture *capture = job->context;
    while (capture->in_hand.first) {
        Piece *piece = pop(&capture->in_hand);
        store_pack_piece(&piece->bytes);
        push(&capture->packed, piece);
    }
    return true;
}

static bool write_pieces(Job *job) {
    Capture *capture = job->context;
    if (capture->frees_space)
        store_begin_freeing(job->store);
    else
        store_begin(job->store);
    for (const Piece *piece = capture->packed.first; piece; piece = piece->next)
        store_add_piece(job->store, &capture->image, &piece->bytes);
    empty(&capture->packed);
    return store_commit(job->store, &job->error);
}

static void finish_job(Board *board, Job *job) {
    (void)board;
    Capture *capture = job->context;
    capture->job_is_out = false;
    capture->result.cost_ns += job->spent_ns;
    if (!job->succeeded)
        error_format(&capture->error, ERROR_STORAGE, "the board could not be stored: %s",
                     job->error.message);
}

static void give_next_job(Board *board, Capture *capture) {
    bool is_all_packed = !capture->world && !capture->raw.first;
    bool wants_writing =
        capture->packed.bytes >= PIECE_BYTES || (is_all_packed && capture->packed.first);
    if (wants_writing ? board->store_is_lent : !capture->raw.first)
        return;
    // The keeper gets one job in a turn. Where turns are long, it gets more in each.
    int64_t now_ns = board_now_ns(board);
    int64_t idle_ns = capture->given_ns ? now_ns - capture->given_ns - capture->job.spent_ns : 0;
    capture->given_ns = now_ns;
    capture->job = (Job){.finish = finish_job, .context = capture};
    capture->job_is_out = true;
    if (wants_writing) {
        capture->result.bytes += (int64_t)capture->packed.bytes;
        capture->job.run = write_pieces;
        board_lend_store(board, &capture->job);
    } else {
        int64_t count = 1 + number_max(idle_ns, 0) / LONG_TURN_NS;
        for (; count > 0 && capture->raw.first; count--)
            push(&capture->in_hand, pop(&capture->raw));
        capture->job.run = pack_pieces;
        board_give_job(board, board->keeper, &capture->job);
    }
}

static Progress carry_on(Board *board, Capture *capture) {
    if (capture->error.code != ERROR_NONE) {
        let_go_of_world(board, capture);
        return capture->job_is_out ? PROGRESS_WAITING : PROGRESS_FAILED;
    }
    int64_t began_ns = board_now_ns(board);
    for (int i = 0; i < PIECES_PER_SLICE && can_copy(capture); i++)
        copy_piece(board, capture);
    capture->result.cost_ns += board_now_ns(board) - began_ns;

    if (!capture->job_is_out) {
        if (!capture->world && !capture->raw.first && !capture->packed.first)
            return PROGRESS_DONE;
        give_next_job(board, capture);
    }
    return can_copy(capture) ? PROGRESS_GOING : PROGRESS_WAITING;
}

Progress capture_work(Board *board, Capture **slot, bool give_up, Captured *result, Error *error) {
    Capture *capture = *slot;
    if (give_up && capture->error.code == ERROR_NONE)
        error_format(&capture->error, ERROR_CANCELLED, "interrupted");
    Progress progress = carry_on(board, capture);
    if (progress == PROGRESS_GOING || progress == PROGRESS_WAITING)
        return progress;

    *result = capture->result;
    result->image = capture->image.id;
    if (progress == PROGRESS_FAILED) {
        *error = capture->error;
        upkeep_want_tidy(board);
    }
    empty(&capture->raw);
    empty(&capture->packed);
    free(capture);
    *slot = NULL;
    return progress;
}

Progress capture_present(Board *board, Capture **capture, bool give_up, int64_t *image,
                         Error *error) {
    if (!*capture) {
        if (upkeep_is_capturing(board))
            return PROGRESS_WAITING;
        *image = board->checkpoint.image;
        if (board->checkpoint.seq == board->seq &&
            board->checkpoint.generation == world_generation(board->world))
            return PROGRESS_DONE;
        *capture = capture_begin(board, board->world);
    }
    Captured captured = {0};
    Progress progress = capture_work(board, capture, give_up, &captured, error);
    *image = captured.image;
    return progress;
}
