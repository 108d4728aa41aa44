// The part of every kernel that steps a patch, with the gates that step tiles.
//
// Each step reads a block with those east and south of it, as phase 0 does, and so moves the cells
// one up and to the left. Eight steps bring the middle of the patch into its first block. What is
// wrong for want of neighbours spreads from the far sides, and stops just short of it.
#pragma once

#include "life/hash/patch.h"
#include "life/kernel/kernel_cells.h"

typedef struct PatchLayer {
    _Alignas(sizeof(Lanes)) Block blocks[PATCH_BLOCKS];
} PatchLayer;

KERNEL_INLINE Window patch_window(const PatchLayer *layer, int block, int slice) {
    static const Block nothing = {0};
    const Block *own = &layer->blocks[block];
    bool is_west = block % 2 == 0;
    bool is_north = block < 2;
    Sources sources = {own, is_west ? own + 1 : &nothing, is_north ? own + 2 : &nothing,
                       is_west && is_north ? own + 3 : &nothing};
    return load_window(sources, slice, 0);
}

// In place, since nothing reads what lies above it or to its left.
KERNEL_INLINE void step_patch(const Circuit *circuit, Variant variant, PatchLayer *layers,
                              int layer_count, int block_count) {
#pragma GCC unroll 8
    for (int i = 0; i < block_count * SLICE_COUNT; i++) {
        int block = i / SLICE_COUNT;
        int slice = i % SLICE_COUNT;
        Window alive = patch_window(&layers[0], block, slice);
        Lanes next = next_alive(circuit, variant, &alive, 0);
        store_slice(&layers[0].blocks[block], slice, next);
        for (int layer = 1; layer < layer_count; layer++) {
            Window plane = patch_window(&layers[layer], block, slice);
            Fates fates = find_fates(variant, &alive, 0, window_center(&alive, 0), next);
            store_slice(&layers[layer].blocks[block], slice, next_plane(variant, &plane, 0, fates));
        }
    }
}

// Moves the cells as a step does, and leaves them as they are.
KERNEL_INLINE void slide_layer(PatchLayer *layer) {
#pragma GCC unroll 8
    for (int i = 0; i < PATCH_BLOCKS * SLICE_COUNT; i++) {
        Window window = patch_window(layer, i / SLICE_COUNT, i % SLICE_COUNT);
        store_slice(&layer->blocks[i / SLICE_COUNT], i % SLICE_COUNT, window_center(&window, 0));
    }
}

KERNEL_INLINE void leap_layers(const Circuit *circuit, Variant variant, const Patch *patch,
                               PatchLayer *layers, int layer_count, Block *middles) {
    for (int layer = 0; layer < layer_count; layer++) {
#pragma GCC unroll 8
        for (int i = 0; i < PATCH_BLOCKS * SLICE_COUNT; i++)
            store_slice(&layers[layer].blocks[i / SLICE_COUNT], i % SLICE_COUNT,
                        load_slice(patch->layers[layer][i / SLICE_COUNT], i % SLICE_COUNT));
        for (int i = patch->generations; i < PATCH_MAX_GENERATIONS; i++)
            slide_layer(&layers[layer]);
    }
    for (int i = 1; i < patch->generations; i++)
        step_patch(circuit, variant, layers, layer_count, PATCH_BLOCKS);
    step_patch(circuit, variant, layers, layer_count, 1);
    for (int layer = 0; layer < layer_count; layer++)
        middles[layer] = layers[layer].blocks[0];
}

KERNEL_INLINE void leap_variant(const Circuit *circuit, Variant variant, const Patch *patch,
                                Block *middles) {
    if (patch->layer_count == 1) {
        PatchLayer alive; // which stays in registers
        leap_layers(circuit, variant, patch, &alive, 1, middles);
    } else {
        PatchLayer layers[1 + COLOR_BITS];
        leap_layers(circuit, variant, patch, layers, patch->layer_count, middles);
    }
}

KERNEL_INLINE void leap_patch(const Circuit *circuit, const Patch *patch, Block *middles) {
    CircuitKind kind = circuit->variant.kind;
    Neighborhood neighborhood = circuit->variant.neighborhood;
    if (kind == CIRCUIT_LIFE)
        leap_variant(circuit, VARIANT_LIFE, patch, middles);
    else if (kind == CIRCUIT_TABLE)
        leap_variant(circuit, (Variant){CIRCUIT_TABLE, neighborhood, false}, patch, middles);
    else if (neighborhood == NEIGHBORHOOD_MOORE)
        leap_variant(circuit, VARIANT_POLYNOMIAL(NEIGHBORHOOD_MOORE), patch, middles);
    else
        leap_variant(circuit, VARIANT_POLYNOMIAL(neighborhood), patch, middles);
}
