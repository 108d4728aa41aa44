// The part of every kernel that steps a batch of tiles: it lists their due blocks, steps the list,
// and reports what changed.
//
// A loop over each tile's own blocks would end in a mispredicted branch, which costs a lone glider
// as much as its cells do. Here no branch depends on a plain tile's cells.
#pragma once

#include "life/tiles/kernel_walls.h"

enum {
    PREFETCH_DISTANCE = 16 // blocks
};

// What a batch keeps for each tile.
typedef struct Slot {
    _Alignas(CACHE_LINE) Pairs readers;
    Quad quad;
} Slot;

// The due blocks of a batch's plain tiles. Item i is block blocks[i] of the tile in
// slots[tiles[i]].
typedef struct WorkList {
    Slot slots[BATCH_TILES];
    uint8_t tiles[BATCH_TILES * TILE_BLOCKS + 1];
    uint8_t blocks[BATCH_TILES * TILE_BLOCKS + 1];
} WorkList;

// An item with its addresses worked out.
typedef struct BlockStep {
    Slot *slot;
    BlockAddress address;
} BlockStep;

// The blocks of a mixed tile that its step will read. Five layers seldom stay in the cache.
KERNEL_INLINE unsigned find_planes_to_fetch(const Tile *tile, int phase) {
    unsigned blocks = tile && tile->planes ? tile_due(tile, phase) : 0;
    blocks |= phase == 0 ? (blocks & 0x7777) << 1 : (blocks & 0xEEEE) >> 1;
    blocks |= phase == 0 ? (blocks & 0x0FFF) << 4 : blocks >> 4;
    return blocks;
}

KERNEL_INLINE void prefetch_planes(const Tile *tile, size_t block) {
    __builtin_prefetch(tile->alive.blocks[block]);
#pragma GCC unroll 4
    for (int bit = 0; bit < COLOR_BITS; bit++)
        __builtin_prefetch(tile->planes[bit].blocks[block]);
}

KERNEL_INLINE Readers step_any_tile(const Program *program, Variant variant, const Tile *tile,
                                    Border *border, const Tile *next, unsigned due, int phase) {
    Quad alive = alive_quad(tile, phase);
    Quad quads[COLOR_BITS];
    const Quad *planes = plane_quads(tile, phase, quads);
    Pairs readers = {0};
    unsigned coming = find_planes_to_fetch(next, phase);
    while (due) {
        if (coming)
            prefetch_planes(next, (size_t)blocks_take(&coming));
        size_t block = (size_t)blocks_take(&due);
        readers |= step_block(program, variant, find_address(&alive, block, phase), planes, border,
                              block, phase);
    }
    while (coming)
        prefetch_planes(next, (size_t)blocks_take(&coming));
    return pairs_merge(readers);
}

KERNEL_INLINE Readers step_either_phase(const Program *program, Variant variant, const Tile *tile,
                                        Border *border, const Tile *next, unsigned due, int phase) {
    return phase == 0 ? step_any_tile(program, variant, tile, border, next, due, 0)
                      : step_any_tile(program, variant, tile, border, next, due, 1);
}

// These two are not inlined, so that each loop keeps its registers. `next` may be NULL.
__attribute__((noinline)) static Readers step_mixed_life(const Program *program, const Tile *tile,
                                                         const Tile *next, unsigned due,
                                                         int phase) {
    return step_either_phase(program, VARIANT_LIFE, tile, NULL, next, due, phase);
}

__attribute__((noinline)) static Readers step_rare_tile(const Program *program, const Tile *tile,
                                                        const Tile *next, unsigned due, int phase) {
    Variant variant = program->circuits[phase].variant;
    Border *border = tile->border;
    if (variant.kind == CIRCUIT_LIFE && !border)
        return step_mixed_life(program, tile, next, due, phase);
    unsigned at_walls = border ? due & border->at_walls[phase] : 0;
    Readers readers = at_walls ? step_at_walls(program, tile, at_walls, phase) : 0;
    due &= ~at_walls;
    Variant common = {variant.kind, NEIGHBORHOOD_MOORE, false};
    readers |= variant.neighborhood == NEIGHBORHOOD_MOORE && !variant.has_ages
                   ? step_either_phase(program, common, tile, border, next, due, phase)
                   : step_either_phase(program, variant, tile, border, next, due, phase);
    return readers && border ? readers | READERS_GHOSTS : readers;
}

KERNEL_INLINE Tile *batch_tile(TileBatch batch, size_t i, int phase) {
    return phase == 0 ? *(batch.tiles - i) : batch.tiles[i];
}

// Always writes a whole tile's worth; what is too much is overwritten by the next.
KERNEL_INLINE size_t list_blocks(const Program *program, WorkList *list, size_t length, size_t tile,
                                 unsigned due) {
    memset(&list->tiles[length], (int)tile, TILE_BLOCKS);
    uint64_t upper = program->bit_lists[due & 0xFF];
    uint64_t lower = program->bit_lists[due >> 8] + 0x0808080808080808;
    memcpy(&list->blocks[length], &upper, sizeof upper);
    length += program->bit_counts[due & 0xFF];
    memcpy(&list->blocks[length], &lower, sizeof lower);
    return length + program->bit_counts[due >> 8];
}

// Returns the number of items. Tiles that are not plain are stepped at once instead.
KERNEL_INLINE size_t plan(TileBatch batch, WorkList *list, int phase) {
    size_t length = 0;
    for (size_t i = 0; i < batch.count; i++) {
        Tile *tile = batch_tile(batch, i, phase);
        Slot *slot = &list->slots[i];
        unsigned due = tile_due(tile, phase);
        memset(tile->due[phase], 0, sizeof tile->due[phase]);
        slot->readers = (Pairs){0};
        if (__builtin_expect(tile->plain, true)) {
            slot->quad = alive_quad(tile, phase);
            length = list_blocks(batch.program, list, length, i, due);
        } else if (due) {
            const Tile *next = i + 1 < batch.count ? batch_tile(batch, i + 1, phase) : NULL;
            slot->readers = (Pairs){step_rare_tile(batch.program, tile, next, due, phase)};
        }
    }
    return length;
}

KERNEL_INLINE BlockStep find_block_step(WorkList *list, size_t item, int phase) {
    Slot *slot = &list->slots[list->tiles[item]];
    return (BlockStep){slot, find_address(&slot->quad, list->blocks[item], phase)};
}

KERNEL_INLINE void prefetch_item(WorkList *list, size_t item, bool dense, int age_bits, int phase) {
    BlockAddress address = find_block_step(list, item, phase).address;
    __builtin_prefetch(address_sources(address, phase).own);
    __builtin_prefetch(address_sources(address, phase).diagonal);
    // Where most blocks are due, other items fetch these.
    if (!dense) {
        __builtin_prefetch(address_sources(address, phase).beside);
        __builtin_prefetch(address_sources(address, phase).stacked);
    }
    for (int bit = 0; bit < age_bits; bit++)
        __builtin_prefetch(address_sources(age_address(address, bit), phase).own);
}

// Does the step, and returns the one for the `following` item. Its addresses take three loads in a
// row; found any later, they would leave the vector units waiting.
KERNEL_INLINE BlockStep advance(const Program *program, Variant variant, WorkList *list,
                                BlockStep step, size_t following, int phase) {
    BlockStep next = find_block_step(list, following, phase);
    step.slot->readers |= step_block(program, variant, step.address, NULL, NULL, 0, phase);
    return next;
}

KERNEL_INLINE void work(TileBatch batch, Variant variant, WorkList *list, size_t length,
                        int phase) {
    const Program *program = batch.program;
    // So that the last item has one to follow it.
    list->tiles[length] = list->tiles[0];
    list->blocks[length] = 0;

    BlockStep step = find_block_step(list, 0, phase);
    size_t item = 0;
    if (batch.cold) {
        bool dense = length > batch.count * TILE_BLOCKS / 2;
        int age_bits = variant.has_ages ? program->circuits[phase].age_bits : 0;
        for (size_t early = 0; early < PREFETCH_DISTANCE && early < length; early++)
            prefetch_item(list, early, dense, age_bits, phase);
        for (; item + PREFETCH_DISTANCE < length; item++) {
            if (item < batch.coming) {
                const Tile *tile = batch_tile(batch, batch.count + item, phase);
                __builtin_prefetch(tile);
                __builtin_prefetch(&tile->neighbors[phase][NEIGHBOR_DIAGONAL]);
            }
            prefetch_item(list, item + PREFETCH_DISTANCE, dense, age_bits, phase);
            step = advance(program, variant, list, step, item + 1, phase);
        }
    }
    for (; item < length; item++)
        step = advance(program, variant, list, step, item + 1, phase);
}

KERNEL_INLINE size_t report(TileBatch batch, const WorkList *list, Spill *spills, int phase) {
    Spill *spill = spills;
    for (size_t i = 0; i < batch.count; i++) {
        Tile *tile = batch_tile(batch, i, phase);
        Readers readers = pairs_merge(list->slots[i].readers);
        tile->due[!phase][NEIGHBOR_COUNT] |= (uint16_t)readers;
        tile->used[!phase] |= (uint16_t)readers;
        *spill = (Spill){tile, readers};
        spill += readers > ALL_BLOCKS;
    }
    return (size_t)(spill - spills);
}

// Each two-state variant has a loop of its own. With ages, a few branches cost little more.
KERNEL_INLINE void choose_work(TileBatch batch, WorkList *list, size_t length, int phase) {
    Variant variant = batch.program->circuits[phase].variant;
    if (variant.kind == CIRCUIT_LIFE)
        work(batch, VARIANT_LIFE, list, length, phase);
    else if (variant.has_ages)
        work(batch, (Variant){variant.kind, variant.neighborhood, true}, list, length, phase);
    else if (variant.kind == CIRCUIT_TABLE)
        work(batch, (Variant){CIRCUIT_TABLE, variant.neighborhood, false}, list, length, phase);
    else if (variant.neighborhood == NEIGHBORHOOD_MOORE)
        work(batch, VARIANT_POLYNOMIAL(NEIGHBORHOOD_MOORE), list, length, phase);
    else if (variant.neighborhood == NEIGHBORHOOD_HEXAGONAL)
        work(batch, VARIANT_POLYNOMIAL(NEIGHBORHOOD_HEXAGONAL), list, length, phase);
    else
        work(batch, VARIANT_POLYNOMIAL(NEIGHBORHOOD_VON_NEUMANN), list, length, phase);
}

KERNEL_INLINE size_t step_phase(TileBatch batch, Spill *spills, int phase) {
    WorkList list;
    size_t length = plan(batch, &list, phase);
    if (length)
        choose_work(batch, &list, length, phase);
    return report(batch, &list, spills, phase);
}

KERNEL_INLINE size_t step_batch(const TileBatch *batch, Spill *spills) {
    return batch->phase == 0 ? step_phase(*batch, spills, 0) : step_phase(*batch, spills, 1);
}
