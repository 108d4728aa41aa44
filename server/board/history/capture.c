// Copying a world, and writing its pieces.
#include "board/history/capture.h"

#include "base/memory.h"
#include "board/committer.h"
#include "board/edit/chunk_list.h"
#include "board/edit/writes.h"
#include "board/game.h"
#include "board/history/timeline.h"
#include "store/images.h"
#include "system/limits.h"

#include <stdlib.h>

// A piece is cut once it is this long, and packed pieces are written once they come to as much.
#define PIECE_BYTES (256 * KIB)
// A long slice, since the tick is waiting for the copy, and would also wait for any frame in
// between.
#define PIECES_PER_SLICE 16
#define RING_PIECES 256

struct Capture {
    const Parts *parts;
    Next then;
    bool frees_space;
    Image image;
    Captured result;
    int64_t began_ns;

    bool is_copied, is_present;
    // It copies either a world's chunks...
    World *world;
    ChunkList chunks;
    size_t chunks_copied;
    // ...or the bytes of its tree, which needs the world no longer.
    Quadtree *tree;
    Buffer tree_bytes;
    size_t bytes_copied;

    // A ring. Each piece is copied, then packed, then written and freed.
    Buffer pieces[RING_PIECES];
    size_t copied, packed, written;
    size_t unwritten_bytes; // of those that are packed

    // Each write waits for two of the board's turns. If those are long, the worker packs for as
    // long before the next, so that the time of a capture does not grow with that of a generation.
    int64_t idle_since_ns, waited_ns;
};

static Stage copy_pieces;

Capture *capture_create(const Parts *parts) {
    Capture *capture = memory_alloc(sizeof *capture);
    capture->parts = parts;
    return capture;
}

static void reset(Capture *capture) {
    for (size_t i = 0; i < RING_PIECES; i++)
        buffer_free(&capture->pieces[i]);
    chunk_list_free(&capture->chunks);
    quadtree_destroy(capture->tree);
    buffer_free(&capture->tree_bytes);
    *capture = (Capture){.parts = capture->parts};
}

void capture_destroy(Capture *capture) {
    reset(capture);
    free(capture);
}

Captured capture_result(const Capture *capture) {
    return capture->result;
}

static Buffer *piece_at(Capture *capture, size_t number) {
    return &capture->pieces[number % RING_PIECES];
}

static void add_cost(Capture *capture, int64_t began_ns) {
    capture->idle_since_ns = parts_now_ns(capture->parts);
    capture->result.cost_ns += capture->idle_since_ns - began_ns;
}

static Stage pack_piece;

static Next finish_write(Task *task, void *state) {
    Capture *capture = state;
    Error *error = task_error(task);
    committer_note_write(capture->parts->committer, error->code ? error : NULL);
    if (error->code) {
        error_format(error, ERROR_STORAGE, "the board could not be stored: %s", error->message);
        return task_failed(task);
    }
    capture->waited_ns += parts_now_ns(capture->parts) - capture->idle_since_ns;
    if (!capture->is_copied)
        return NEXT(copy_pieces, capture);
    if (capture->written < capture->copied)
        return NEXT(pack_piece, capture, .on = ON_STORE_WORKER);
    capture->result.image = capture->image.id;
    return capture->then;
}

static Next write_pieces(Task *task, void *state) {
    Capture *capture = state;
    Store *store = capture->parts->store;
    int64_t began_ns = parts_now_ns(capture->parts);
    capture->waited_ns = began_ns - capture->idle_since_ns;
    if (capture->frees_space)
        store_begin_freeing(store);
    else
        store_begin(store);
    for (; capture->written < capture->packed; capture->written++) {
        store_add_piece(store, &capture->image, piece_at(capture, capture->written));
        buffer_free(piece_at(capture, capture->written));
    }
    store_commit(store, task_error(task));
    capture->result.bytes += (int64_t)capture->unwritten_bytes;
    capture->unwritten_bytes = 0;
    add_cost(capture, began_ns);
    return NEXT(finish_write, capture);
}

static Next pack_piece(Task *task, void *state) {
    (void)task;
    Capture *capture = state;
    int64_t began_ns = parts_now_ns(capture->parts);
    Buffer *piece = piece_at(capture, capture->packed++);
    store_pack_piece(piece);
    capture->unwritten_bytes += piece->length;
    add_cost(capture, began_ns);
    capture->waited_ns -= capture->idle_since_ns - began_ns;
    if ((capture->unwritten_bytes < PIECE_BYTES || capture->waited_ns > 0) &&
        capture->packed < capture->copied)
        return NEXT(pack_piece, capture, .on = ON_STORE_WORKER);
    return NEXT(write_pieces, capture, .on = ON_STORE_WORKER, .needs = RESOURCE_STORE);
}

static void copy_chunks(Capture *capture, Buffer *piece) {
    // Growing it by steps would touch several times the memory.
    size_t most_bytes = (capture->chunks.count - capture->chunks_copied) * sizeof(Chunk);
    buffer_extend(piece, (size_t)number_min((int64_t)most_bytes, PIECE_BYTES) + 2 * sizeof(Chunk));
    buffer_truncate(piece, 0);
    const Boundaries *boundaries = world_boundaries(capture->world);
    if (capture->chunks_copied == 0 && !boundaries_are_open(boundaries))
        writes_add_boundaries(piece, boundaries);
    while (capture->chunks_copied < capture->chunks.count && piece->length < PIECE_BYTES) {
        Point position = capture->chunks.positions[capture->chunks_copied++];
        Chunk chunk;
        world_read_chunk(capture->world, 0, position, &chunk);
        writes_add_paint(piece, position, &chunk);
    }
    capture->is_copied = capture->chunks_copied == capture->chunks.count;
}

static void copy_tree_bytes(Capture *capture, Buffer *piece) {
    size_t left = capture->tree_bytes.length - capture->bytes_copied;
    size_t length = left < PIECE_BYTES ? left : PIECE_BYTES;
    buffer_append(piece, capture->tree_bytes.data + capture->bytes_copied, length);
    capture->bytes_copied += length;
    capture->is_copied = length == left;
}

// Even an empty world makes one.
static void copy_piece(Capture *capture) {
    Buffer *piece = piece_at(capture, capture->copied++);
    if (capture->world)
        copy_chunks(capture, piece);
    else
        copy_tree_bytes(capture, piece);
}

static bool can_copy(const Capture *capture) {
    return !capture->is_copied && capture->copied - capture->written < RING_PIECES;
}

static Next copy_pieces(Task *task, void *state) {
    Capture *capture = state;
    int64_t began_ns = parts_now_ns(capture->parts);
    for (int i = 0; i < PIECES_PER_SLICE && can_copy(capture); i++)
        copy_piece(capture);
    add_cost(capture, began_ns);
    if (can_copy(capture))
        return NEXT(copy_pieces, capture);
    if (capture->is_copied && capture->is_present) {
        task_release(task, RESOURCE_WORLD);
        capture->result.held_ns = parts_now_ns(capture->parts) - capture->began_ns;
    }
    return NEXT(pack_piece, capture, .on = ON_STORE_WORKER);
}

static Next encode_tree(Task *task, void *state) {
    (void)task;
    Capture *capture = state;
    int64_t began_ns = parts_now_ns(capture->parts);
    writes_add_tree(&capture->tree_bytes, capture->tree, OWN_COLORS);
    quadtree_destroy(capture->tree);
    capture->tree = NULL;
    add_cost(capture, began_ns);
    return NEXT(copy_pieces, capture);
}

Next capture_world(Capture *capture, World *world, bool frees_space, Next then) {
    reset(capture);
    capture->began_ns = parts_now_ns(capture->parts);
    capture->then = then;
    capture->frees_space = frees_space;
    capture->image = (Image){.generation = world_generation(world),
                             .population = world_population(world),
                             .rule = *world_rule(world)};
    if (world_prefers_tree(world)) {
        capture->tree = world_take_tree(world, RECT_EVERYWHERE);
    } else {
        capture->world = world;
        chunk_list_find_all(&capture->chunks, world);
    }
    add_cost(capture, capture->began_ns);
    return capture->tree ? NEXT(encode_tree, capture, .on = ON_STORE_WORKER)
                         : NEXT(copy_pieces, capture);
}

Next capture_present(Capture *capture, Task *task, Next then) {
    const Parts *parts = capture->parts;
    if (timeline_is_at_checkpoint(parts->timeline)) {
        capture->result = (Captured){.image = timeline_checkpoint(parts->timeline)->image};
        return then;
    }
    Next first = capture_world(capture, game_world(parts->game), false, then);
    capture->result.held_ns = capture->result.cost_ns;
    capture->is_present = capture->world != NULL;
    if (capture->is_present)
        task_hold(task, RESOURCE_WORLD);
    return first;
}
