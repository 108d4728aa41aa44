// The publisher: knows what is watched, and makes frames of it.
//
// A frame costs one visit to each watched block, however many watch it, and a copy of each chunk
// whose stamp has changed. Comparing and encoding are left to the hub, off the board's thread.
#include "board/publisher.h"

#include "base/map.h"
#include "base/memory.h"

#include <stdlib.h>

typedef struct WatchedBlock {
    BlockKey key;
    int64_t watchers;
    uint64_t published; // a bit for each slot whose last published image had live cells
    uint64_t stamps[BLOCK_CHUNKS];
} WatchedBlock;

struct Publisher {
    Map views;  // connection -> View
    Map blocks; // BlockKey -> WatchedBlock
    int64_t frame_number;
    int64_t epoch;
};

// A frame being made, at one of its blocks.
typedef struct Survey {
    World *world;
    bool same_world; // stamps mean nothing from one world to the next
    Frame *frame;
    size_t capacity;
    WatchedBlock *block;
    uint64_t seen;
} Survey;

Publisher *publisher_create(void) {
    Publisher *publisher = memory_alloc(sizeof *publisher);
    publisher->views = map_make(sizeof(int64_t));
    publisher->blocks = map_make(sizeof(BlockKey));
    return publisher;
}

void publisher_destroy(Publisher *publisher) {
    map_free_with_values(&publisher->views);
    map_free_with_values(&publisher->blocks);
    free(publisher);
}

static void add_watchers(Publisher *publisher, View view, int change) {
    Rect blocks = rect_coarsen(view.positions, BLOCK_SHIFT);
    for (int64_t y = blocks.y; y < blocks.y + blocks.h; y++) {
        for (int64_t x = blocks.x; x < blocks.x + blocks.w; x++) {
            BlockKey key = {view.level, {x, y}};
            WatchedBlock *block = map_get(&publisher->blocks, &key);
            if (!block) {
                block = memory_alloc(sizeof *block);
                block->key = key;
                map_put(&publisher->blocks, &key, block);
            }
            block->watchers += change;
        }
    }
}

void publisher_watch(Publisher *publisher, int64_t connection, View view) {
    View *old = map_remove(&publisher->views, &connection);
    if (old)
        add_watchers(publisher, *old, -1);
    free(old);
    if (rect_is_empty(view.positions))
        return;
    add_watchers(publisher, view, +1);
    map_put(&publisher->views, &connection, memory_copy(&view, sizeof view));
}

int64_t publisher_frame_number(const Publisher *publisher) {
    return publisher->frame_number;
}

static void add_chunk(Survey *survey, int slot, Chunk *image) {
    Frame *frame = survey->frame;
    frame->chunks = memory_reserve(frame->chunks, &survey->capacity, frame->chunk_count + 1,
                                   sizeof *frame->chunks);
    frame->chunks[frame->chunk_count++] = (FrameChunk){survey->block->key, slot, image};
}

static bool survey_chunk(void *context, Point position, uint64_t stamp) {
    Survey *survey = context;
    WatchedBlock *block = survey->block;
    int slot = block_slot(position);
    survey->seen |= UINT64_C(1) << slot;
    if (survey->same_world && block->published >> slot & 1 && block->stamps[slot] == stamp)
        return true;

    Chunk image;
    world_read_chunk(survey->world, (int)block->key.level, position, &image);
    block->stamps[slot] = stamp;
    add_chunk(survey, slot, memory_copy(&image, chunk_size(&image)));
    return true;
}

// Returns true, having freed the block, if nobody watches it any more.
static bool survey_block(void *value, void *context) {
    WatchedBlock *block = value;
    Survey *survey = context;
    survey->block = block;
    survey->seen = 0;
    if (block->watchers) {
        Rect one = {block->key.position.x, block->key.position.y, 1, 1};
        world_visit_chunks(survey->world, (int)block->key.level, rect_refine(one, BLOCK_SHIFT),
                           survey_chunk, survey);
    }
    for (uint64_t gone = block->published & ~survey->seen; gone; gone &= gone - 1)
        add_chunk(survey, __builtin_ctzll(gone), NULL);
    block->published = survey->seen;

    if (block->watchers)
        return false;
    free(block);
    return true;
}

Frame *publisher_make_frame(Publisher *publisher, World *world, int64_t epoch) {
    Frame *frame = memory_alloc(sizeof *frame);
    frame->number = ++publisher->frame_number;
    frame->epoch = epoch;
    frame->generation = world_generation(world);
    frame->population = world_population(world);

    Survey survey = {.world = world, .same_world = epoch == publisher->epoch, .frame = frame};
    map_remove_if(&publisher->blocks, survey_block, &survey);
    publisher->epoch = epoch;
    frame->watched_blocks = publisher->blocks.count;
    return frame;
}

void frame_destroy(Frame *frame) {
    if (!frame)
        return;
    for (size_t i = 0; i < frame->chunk_count; i++)
        free(frame->chunks[i].image);
    free(frame->chunks);
    free(frame);
}
