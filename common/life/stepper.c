// The stepper: takes a field through generations, on one thread or several.
//
// Threads step batches of awake tiles, and pass changes on to neighbours that are ready for them.
// Whatever would alter the field's structure (adding, waking or recolouring a tile, writing ghosts)
// is put off, and done by the calling thread at the end of the generation.
#include "life/stepper.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    THREAD_LIMIT = 64,
    // It takes one or the other to be worth a thread.
    TILES_PER_THREAD = 512,
    BLOCKS_PER_THREAD = 2048,
    // Fewer tiles than this stay in the cache, and need neither prefetching nor sorting.
    CACHED_TILES = 512,
    DENSE_BLOCKS = 4, // due in an average tile
    // In generations.
    SWEEP_INTERVAL = 16,
    UNMIX_INTERVAL = 64,
    SORT_INTERVAL = 256,
};

// A thread's part of the awake list. It starts on its own, and then helps with the others'.
typedef struct Share {
    _Alignas(2 * CACHE_LINE) atomic_size_t next;
    size_t begin, end;
    Spill *put_off;
    size_t put_off_count, put_off_capacity;
} Share;

void stepper_init(Stepper *stepper, Field *field, Kernel kernel, int threads) {
    int limit = (int)number_min(number_max(threads, 1), THREAD_LIMIT);
    *stepper = (Stepper){.kernel = kernel, .field = field, .thread_limit = limit};
    stepper->shares = memory_check(aligned_alloc(_Alignof(Share), (size_t)limit * sizeof(Share)));
    for (int i = 0; i < limit; i++)
        stepper->shares[i] = (Share){0};
}

void stepper_free(Stepper *stepper) {
    pool_destroy(stepper->pool);
    for (int i = 0; i < stepper->thread_limit; i++)
        free(stepper->shares[i].put_off);
    free(stepper->shares);
}

// Returns false if the neighbour is not ready for it.
static inline bool pass_to(const Spill *spill, int phase, int neighbor) {
    unsigned blocks = readers_beyond(spill->readers, phase, neighbor);
    if (!blocks)
        return true;
    Tile *reader = spill->tile->neighbors[!phase][neighbor];
    if (!reader->awake || !tile_admits(reader, spill->tile->color))
        return false;
    reader->due[phase][neighbor] |= (uint16_t)blocks;
    return true;
}

// Returns whether that is all that the spill needs.
static inline bool pass_on(const Spill *spill, int phase) {
    return pass_to(spill, phase, NEIGHBOR_BESIDE) && pass_to(spill, phase, NEIGHBOR_STACKED) &&
           pass_to(spill, phase, NEIGHBOR_DIAGONAL) && !(spill->readers & READERS_GHOSTS);
}

static size_t batch_length(size_t first, size_t end) {
    return end - first < BATCH_TILES ? end - first : BATCH_TILES;
}

// Steps a batch of the share `from`, and leaves what it puts off in `share`.
static void step_batch(const Stepper *stepper, const Share *from, size_t first, Share *share) {
    const Field *field = stepper->field;
    size_t end = from->end;
    size_t count = batch_length(first, end);
    Batch batch = {
        .program = &stepper->program,
        .phase = field->phase,
        .tiles = &field->awake.tiles[field->phase == 0 ? end - 1 - (first - from->begin) : first],
        .count = count,
        .cold = field->awake.count > CACHED_TILES,
        .coming = batch_length(first + count, end),
    };
    Spill spills[BATCH_TILES];
    size_t spill_count = stepper->kernel.step(&batch, spills);
    for (size_t i = 0; i < spill_count; i++) {
        // With the phase as a constant, its shifts fold away.
        if (batch.phase == 0 ? pass_on(&spills[i], 1) : pass_on(&spills[i], 0))
            continue;
        share->put_off = memory_reserve(share->put_off, &share->put_off_capacity,
                                        share->put_off_count + 1, sizeof(Spill));
        share->put_off[share->put_off_count++] = spills[i];
    }
}

static void step_shares(void *context, int worker) {
    const Stepper *stepper = context;
    for (int i = 0; i < stepper->pool_size; i++) {
        Share *share = &stepper->shares[(worker + i) % stepper->pool_size];
        // Looking first spares a finished share's cache line a write from every thread.
        while (share->next < share->end) {
            size_t first = atomic_fetch_add(&share->next, BATCH_TILES);
            if (first < share->end)
                step_batch(stepper, share, first, &stepper->shares[worker]);
        }
    }
}

// A power of two, or the limit, so that a world must change much before the answer does.
static int count_useful_threads(const Stepper *stepper) {
    int64_t useful = number_max((int64_t)stepper->field->awake.count / TILES_PER_THREAD,
                                (int64_t)stepper->due_blocks / BLOCKS_PER_THREAD);
    if (useful >= stepper->thread_limit)
        return stepper->thread_limit;
    int threads = 1;
    while (2 * threads <= useful)
        threads *= 2;
    return threads;
}

static void step_together(Stepper *stepper, int useful_threads) {
    if (useful_threads > stepper->pool_size || 4 * useful_threads <= stepper->pool_size) {
        pool_destroy(stepper->pool);
        stepper->pool = pool_create(useful_threads);
        stepper->pool_size = useful_threads;
    }
    size_t count = stepper->field->awake.count;
    size_t shares = (size_t)stepper->pool_size;
    for (size_t i = 0; i < shares; i++) {
        Share *share = &stepper->shares[i];
        share->begin = count * i / shares;
        share->end = count * (i + 1) / shares;
        atomic_store_explicit(&share->next, share->begin, memory_order_relaxed);
    }
    pool_run(stepper->pool, step_shares, stepper);
}

static void step_alone(Stepper *stepper) {
    Share *all = &stepper->shares[0];
    all->end = stepper->field->awake.count;
    for (size_t first = 0; first < all->end; first += BATCH_TILES)
        step_batch(stepper, all, first, all);
}

static void finish_spills(Field *field, Share *share) {
    for (size_t i = 0; i < share->put_off_count; i++)
        field_wake_neighbors(field, share->put_off[i].tile, field->phase,
                             share->put_off[i].readers);
    for (size_t i = 0; field->wraps && i < share->put_off_count; i++) {
        Tile *tile = share->put_off[i].tile;
        for (int block = 0; tile->border && block < TILE_BLOCKS; block++) {
            field_mirror(field, tile, block, &tile->border->changed[block]);
            tile->border->changed[block] = (Block){0};
        }
    }
    share->put_off_count = 0;
}

static void keep_house(Stepper *stepper) {
    Field *field = stepper->field;
    stepper->due_blocks = field_sweep(field);
    if (stepper->steps % UNMIX_INTERVAL == 0)
        field_unmix(field);
    if (field->awake.count > CACHED_TILES && field->woken > field->awake.count / 4 &&
        stepper->steps >= stepper->next_sort_step) {
        field_sort(field, stepper->due_blocks > DENSE_BLOCKS * field->awake.count);
        stepper->next_sort_step = stepper->steps + SORT_INTERVAL;
    }
}

void stepper_step(Stepper *stepper) {
    Field *field = stepper->field;
    int threads = count_useful_threads(stepper);
    bool shared = threads > 1;
    if (shared)
        step_together(stepper, threads);
    else
        step_alone(stepper);

    field->phase = !field->phase;
    field->census.stepped = true;
    for (int i = 0; i < (shared ? stepper->pool_size : 1); i++)
        finish_spills(field, &stepper->shares[i]);
    if (stepper->steps % SWEEP_INTERVAL == 0)
        keep_house(stepper);
    stepper->steps++;
}
