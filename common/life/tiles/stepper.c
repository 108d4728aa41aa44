// The stepper: takes a tile map through generations, on one thread or several.
//
// Threads step batches of awake tiles, and pass changes on to neighbours that are ready for them.
// Whatever would alter the tile map's structure (adding, waking or recolouring a tile, writing
// ghosts) is deferred, and done by the calling thread at the end of the generation.
#include "life/tiles/stepper.h"

#include "base/memory.h"
#include "life/thread_pool.h"
#include "life/tiles/sweep.h"
#include "life/tiles/tilemap_edit.h"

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
    TILE_EFFORT = 14,
    AGE_PLANE_EFFORT = 4, // for a block
    GENERATION_EFFORT = 50,
    // In generations.
    SWEEP_INTERVAL = 16,
    BORROW_INTERVAL = 16,
    UNMIX_INTERVAL = 64,
    SORT_INTERVAL = 256,
};

// A thread's part of the awake list. It starts on its own, and then helps with the others'.
typedef struct Partition {
    _Alignas(2 * CACHE_LINE) atomic_size_t next;
    size_t begin, end;
    Spill *deferred;
    size_t deferred_count, deferred_capacity;
} Partition;

struct Stepper {
    Program program;
    Kernel kernel;
    TileMap *map;
    int thread_limit;
    ThreadLender lender;
    ThreadPool *pool;      // from when it is first needed until the stepper rests
    int pool_size;         // 1 without a pool
    Partition *partitions; // one for each thread
    uint64_t steps;
    uint64_t next_sort_step;
    size_t due_blocks; // at the last sweep
};

Stepper *stepper_create(TileMap *map, Kernel kernel, int threads, ThreadLender lender) {
    Stepper *stepper = memory_check(aligned_alloc(_Alignof(Stepper), sizeof *stepper));
    int limit = (int)number_min(number_max(threads, 1), THREAD_LIMIT);
    *stepper = (Stepper){
        .kernel = kernel, .map = map, .thread_limit = limit, .lender = lender, .pool_size = 1};
    stepper->partitions =
        memory_check(aligned_alloc(_Alignof(Partition), (size_t)limit * sizeof(Partition)));
    for (int i = 0; i < limit; i++)
        stepper->partitions[i] = (Partition){0};
    return stepper;
}

void stepper_destroy(Stepper *stepper) {
    thread_pool_destroy(stepper->pool);
    for (int i = 0; i < stepper->thread_limit; i++)
        free(stepper->partitions[i].deferred);
    free(stepper->partitions);
    free(stepper);
}

size_t stepper_memory_bytes(const Stepper *stepper) {
    return sizeof *stepper;
}

double stepper_effort(const Stepper *stepper) {
    static const double block_efforts[] = {
        [CIRCUIT_LIFE] = 5, [CIRCUIT_POLYNOMIAL] = 8, [CIRCUIT_TABLE] = 18};
    size_t tiles = stepper->map->awake.count;
    // The count is that of the last sweep, which may be long past or yet to come.
    size_t blocks = stepper->steps ? stepper->due_blocks : tiles * DENSE_BLOCKS;
    blocks = blocks < tiles * TILE_BLOCKS ? blocks : tiles * TILE_BLOCKS;
    const Circuit *circuit = &stepper->program.circuits[stepper->map->phase];
    double block_effort =
        block_efforts[circuit->variant.kind] + circuit->age_bits * AGE_PLANE_EFFORT;
    double effort = (double)tiles * TILE_EFFORT + (double)blocks * block_effort;
    return tiles ? GENERATION_EFFORT + effort / stepper->pool_size : 0;
}

void stepper_set_rule(Stepper *stepper, const Rule *rule, int64_t generation) {
    program_compile(&stepper->program, rule, stepper->map->phase ^ (int)(generation & 1));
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

// Steps a batch of the partition `from`, and leaves what it defers in `partition`.
static void step_batch(const Stepper *stepper, const Partition *from, size_t first,
                       Partition *partition) {
    const TileMap *map = stepper->map;
    size_t end = from->end;
    size_t count = batch_length(first, end);
    TileBatch batch = {
        .program = &stepper->program,
        .phase = map->phase,
        .tiles = &map->awake.tiles[map->phase == 0 ? end - 1 - (first - from->begin) : first],
        .count = count,
        .cold = map->awake.count > CACHED_TILES,
        .coming = batch_length(first + count, end),
    };
    Spill spills[BATCH_TILES];
    size_t spill_count = stepper->kernel.step(&batch, spills);
    for (size_t i = 0; i < spill_count; i++) {
        // With the phase as a constant, its shifts fold away.
        if (batch.phase == 0 ? pass_on(&spills[i], 1) : pass_on(&spills[i], 0))
            continue;
        partition->deferred = memory_reserve(partition->deferred, &partition->deferred_capacity,
                                             partition->deferred_count + 1, sizeof(Spill));
        partition->deferred[partition->deferred_count++] = spills[i];
    }
}

static void step_partitions(void *context, int worker) {
    const Stepper *stepper = context;
    for (int i = 0; i < stepper->pool_size; i++) {
        Partition *partition = &stepper->partitions[(worker + i) % stepper->pool_size];
        // Looking first spares a finished partition's cache line a write from every thread.
        while (partition->next < partition->end) {
            size_t first = atomic_fetch_add(&partition->next, BATCH_TILES);
            if (first < partition->end)
                step_batch(stepper, partition, first, &stepper->partitions[worker]);
        }
    }
}

// A power of two, or the limit, so that a world must change much before the answer does.
static int count_useful_threads(const Stepper *stepper) {
    int64_t useful = number_max((int64_t)stepper->map->awake.count / TILES_PER_THREAD,
                                (int64_t)stepper->due_blocks / BLOCKS_PER_THREAD);
    if (useful >= stepper->thread_limit)
        return stepper->thread_limit;
    int threads = 1;
    while (2 * threads <= useful)
        threads *= 2;
    return threads;
}

void stepper_rest(Stepper *stepper) {
    thread_pool_destroy(stepper->pool);
    stepper->pool = NULL;
    stepper->pool_size = 1;
}

// A lender that had too few is asked again from time to time.
static void borrow_threads(Stepper *stepper, int useful_threads) {
    if (useful_threads == 1 || 4 * useful_threads <= stepper->pool_size)
        stepper_rest(stepper);
    if (useful_threads <= stepper->pool_size ||
        (stepper->pool && stepper->steps % BORROW_INTERVAL != 0))
        return;
    if (!stepper->pool)
        stepper->pool = thread_pool_create();
    thread_pool_grow(stepper->pool, &stepper->lender, useful_threads);
    stepper->pool_size = thread_pool_size(stepper->pool);
}

static void step_together(Stepper *stepper) {
    size_t count = stepper->map->awake.count;
    size_t partitions = (size_t)stepper->pool_size;
    for (size_t i = 0; i < partitions; i++) {
        Partition *partition = &stepper->partitions[i];
        partition->begin = count * i / partitions;
        partition->end = count * (i + 1) / partitions;
        atomic_store_explicit(&partition->next, partition->begin, memory_order_relaxed);
    }
    thread_pool_run(stepper->pool, step_partitions, stepper);
}

static void step_alone(Stepper *stepper) {
    Partition *all = &stepper->partitions[0];
    all->end = stepper->map->awake.count;
    for (size_t first = 0; first < all->end; first += BATCH_TILES)
        step_batch(stepper, all, first, all);
}

static void finish_spills(TileMap *map, Partition *partition) {
    for (size_t i = 0; i < partition->deferred_count; i++)
        tilemap_wake_neighbors(map, partition->deferred[i].tile, map->phase,
                               partition->deferred[i].readers);
    for (size_t i = 0; map->wraps && i < partition->deferred_count; i++) {
        Tile *tile = partition->deferred[i].tile;
        for (int block = 0; tile->border && block < TILE_BLOCKS; block++) {
            tilemap_mirror(map, tile, block, &tile->border->changed[block]);
            tile->border->changed[block] = (Block){0};
        }
    }
    partition->deferred_count = 0;
}

static void do_housekeeping(Stepper *stepper) {
    TileMap *map = stepper->map;
    stepper->due_blocks = sweep_tiles(map);
    if (stepper->steps % UNMIX_INTERVAL == 0)
        sweep_unmix(map);
    if (map->awake.count > CACHED_TILES && map->woken > map->awake.count / 4 &&
        stepper->steps >= stepper->next_sort_step) {
        sweep_sort(map, stepper->due_blocks > DENSE_BLOCKS * map->awake.count);
        stepper->next_sort_step = stepper->steps + SORT_INTERVAL;
    }
}

void stepper_step(Stepper *stepper) {
    TileMap *map = stepper->map;
    borrow_threads(stepper, count_useful_threads(stepper));
    if (stepper->pool_size > 1)
        step_together(stepper);
    else
        step_alone(stepper);

    map->phase = !map->phase;
    counter_note_step(map->counter);
    for (int i = 0; i < stepper->pool_size; i++)
        finish_spills(map, &stepper->partitions[i]);
    if (stepper->steps % SWEEP_INTERVAL == 0)
        do_housekeeping(stepper);
    stepper->steps++;
}
