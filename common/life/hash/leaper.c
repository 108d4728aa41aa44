// The leaper. A second thread makes the very same leap, but takes each square's parts in the
// opposite order. Each finds the other's answers in the forest, so they share the work without a
// plan, and neither needs the other.
//
// A shared table cannot grow. When one must, both walks halt, and begin again once it has.
#include "life/hash/leaper.h"

#include "base/memory.h"
#include "life/hash/walk.h"
#include "life/thread_pool.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    WALKS = 2,
    TABLES = KIND_COUNT + 1,
    SHARED_ROOM = WALKS * WALK_NODES_PER_CHECK, // records that each table must have to spare
    MIN_SHARED_NODES = 20000,                   // with fewer, leaps are too short to gain
};

struct Leaper {
    Circuit circuit;
    Forest *forest;
    KernelLeap *kernel;
    ThreadLender lender;
    ThreadPool *pool; // from when it is first needed until the leaper rests
    Interner near_futures;
    Interner *tables[TABLES];
    Pins pins[WALKS];
    bool is_full;
};

// One go at a leap.
typedef struct Attempt {
    Leaper *leaper;
    Tree tree;
    int stride;
    LeapLimits limits;
    bool is_shared;
    bool may_share;      // once the forest is large enough
    atomic_bool is_over; // for the second thread
    bool is_stopped;     // by the limits
    NodeId future;
} Attempt;

Leaper *leaper_create(Forest *forest, KernelLeap *kernel, ThreadLender lender, const Rule *rule) {
    Leaper *leaper = memory_check(aligned_alloc(_Alignof(Leaper), sizeof *leaper));
    *leaper = (Leaper){.forest = forest, .kernel = kernel, .lender = lender};
    interner_init(&leaper->near_futures, NEAR_LAYOUT);
    for (int i = 0; i < TABLES; i++)
        leaper->tables[i] = i < KIND_COUNT ? &forest->nodes[i] : &leaper->near_futures;
    leaper_set_rule(leaper, rule);
    return leaper;
}

void leaper_destroy(Leaper *leaper) {
    leaper_rest(leaper);
    interner_free(&leaper->near_futures);
    for (int i = 0; i < WALKS; i++)
        free(leaper->pins[i].nodes);
    free(leaper);
}

size_t leaper_memory_bytes(const Leaper *leaper) {
    return sizeof *leaper + interner_memory_bytes(&leaper->near_futures);
}

void leaper_set_rule(Leaper *leaper, const Rule *rule) {
    circuit_compile(&leaper->circuit, rule, 0);
}

static bool is_full(const Attempt *attempt) {
    const Leaper *leaper = attempt->leaper;
    return forest_memory_bytes(leaper->forest) + leaper_memory_bytes(leaper) >=
               attempt->limits.max_bytes ||
           forest_is_crowded(leaper->forest) || interner_is_crowded(&leaper->near_futures);
}

static bool is_worth_sharing(const Attempt *attempt) {
    return attempt->may_share && forest_node_count(attempt->leaper->forest) >= MIN_SHARED_NODES;
}

static bool must_grow(const Leaper *leaper) {
    bool must = false;
    for (int i = 0; i < TABLES; i++)
        must |= interner_room(leaper->tables[i]) <= SHARED_ROOM;
    return must;
}

static bool should_caller_halt(void *context, int effort) {
    Attempt *attempt = context;
    EffortMeter *meter = attempt->limits.meter;
    meter_add(meter, effort);
    attempt->leaper->is_full = is_full(attempt);
    attempt->is_stopped = attempt->leaper->is_full || meter->is_spent ||
                          meter->effort >= attempt->limits.until_effort;
    return attempt->is_stopped ||
           (attempt->is_shared ? must_grow(attempt->leaper) : is_worth_sharing(attempt));
}

// Its effort takes no time of the caller's, so it does not count.
static bool should_helper_halt(void *context, int effort) {
    (void)effort;
    const Attempt *attempt = context;
    return attempt->is_over || must_grow(attempt->leaper) || is_full(attempt);
}

static void walk(void *context, int worker) {
    Attempt *attempt = context;
    Leaper *leaper = attempt->leaper;
    Walk walk = {
        .forest = leaper->forest,
        .near_futures = &leaper->near_futures,
        .circuit = &leaper->circuit,
        .kernel = leaper->kernel,
        .stride = attempt->stride,
        .is_backward = worker,
        .should_halt = worker ? should_helper_halt : should_caller_halt,
        .context = attempt,
        .pins = &leaper->pins[worker],
        .is_halted = worker && should_helper_halt(attempt, 0),
    };
    walk.pins->count = 0;
    NodeId future = walk_find_future(&walk, attempt->tree.root, attempt->tree.level);
    if (worker == 0) {
        attempt->is_over = true;
        attempt->future = future;
        meter_add(attempt->limits.meter, walk.effort);
    }
}

static bool borrow_thread(Leaper *leaper) {
    if (!leaper->pool)
        leaper->pool = thread_pool_create();
    thread_pool_grow(leaper->pool, &leaper->lender, WALKS);
    return thread_pool_size(leaper->pool) == WALKS;
}

static void walk_together(Attempt *attempt) {
    Leaper *leaper = attempt->leaper;
    for (int i = 0; i < TABLES; i++)
        interner_share(leaper->tables[i], 2 * SHARED_ROOM);
    attempt->is_over = false;
    thread_pool_run(leaper->pool, walk, attempt);
    for (int i = 0; i < TABLES; i++)
        interner_unshare(leaper->tables[i]);
}

NodeId leaper_leap(Leaper *leaper, Tree tree, int stride, LeapLimits limits) {
    Attempt attempt = {leaper, tree, stride, limits, .may_share = leaper->lender.lend != NULL};
    leaper->is_full = false;
    do {
        if (!attempt.is_shared && is_worth_sharing(&attempt))
            attempt.is_shared = attempt.may_share = borrow_thread(leaper);
        if (attempt.is_shared)
            walk_together(&attempt);
        else
            walk(&attempt, 0);
    } while (attempt.future == NODE_UNKNOWN && !attempt.is_stopped);
    if (attempt.future != NODE_UNKNOWN) {
        leaper->pins[1].count = 0;
        leaper->is_full = is_full(&attempt); // a short leap ends before it is first checked
    }
    return attempt.future;
}

bool leaper_is_full(const Leaper *leaper) {
    return leaper->is_full;
}

void leaper_rest(Leaper *leaper) {
    thread_pool_destroy(leaper->pool);
    leaper->pool = NULL;
}

void leaper_mark(const Leaper *leaper, Collector *collector) {
    for (const Pins *pins = leaper->pins; pins < leaper->pins + WALKS; pins++)
        for (size_t i = 0; i < pins->count; i++)
            collector_mark(collector, pins->nodes[i]);
}

void leaper_forward(Leaper *leaper, const Collector *collector) {
    for (Pins *pins = leaper->pins; pins < leaper->pins + WALKS; pins++)
        for (size_t i = 0; i < pins->count; i++)
            pins->nodes[i] = collector_forward(collector, pins->nodes[i]);

    Interner *futures = &leaper->near_futures;
    uint32_t kept = 1;
    for (uint32_t index = 1; index < futures->count; index++) {
        NearFuture near = *(const NearFuture *)interner_record(futures, NEAR_LAYOUT, index);
        near.node = collector_forward(collector, near.node);
        near.future = collector_forward(collector, near.future);
        if (near.node != NODE_UNKNOWN && near.future != NODE_UNKNOWN)
            *(NearFuture *)interner_record(futures, NEAR_LAYOUT, kept++) = near;
    }
    interner_rebuild(futures, kept);
}

void leaper_forget(Leaper *leaper) {
    for (int i = 0; i < WALKS; i++)
        leaper->pins[i].count = 0;
    interner_rebuild(&leaper->near_futures, 1);
}
