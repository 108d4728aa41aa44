// What a world asks of either engine, but for stepping. Each function means what its namesake in
// world.h does.
#pragma once

#include "life/world.h"

typedef struct Engine Engine;

typedef struct EngineOps {
    void (*destroy)(Engine *engine);
    size_t (*memory_bytes)(const Engine *engine);
    void (*trim)(Engine *engine);
    void (*rest)(Engine *engine); // sends back the threads that it has borrowed
    // The rule has as many states as the last.
    void (*set_rule)(Engine *engine, const Rule *rule, int64_t generation);

    void (*set)(Engine *engine, Point cell, int color);
    void (*write_chunk)(Engine *engine, Point position, const Bitmap *mask, const Chunk *chunk);
    void (*erase)(Engine *engine, Rect area);
    size_t (*estimate_growth)(Engine *engine, Map *counted, Point position, const Chunk *chunk);

    int (*get)(Engine *engine, Point cell);
    int64_t (*population)(Engine *engine);
    int64_t (*count_cells)(Engine *engine, Rect area);
    int64_t (*count_chunks)(Engine *engine, Rect area, int64_t limit);
    void (*count_colors)(Engine *engine, int64_t counts[COLOR_COUNT]);
    Rect (*bounds)(Engine *engine);
    bool (*find_busiest)(Engine *engine, Point *cell);
    bool (*read_chunk)(Engine *engine, int level, Point position, Chunk *chunk);
    void (*visit_chunks)(Engine *engine, int level, Rect positions, ChunkVisitor *visit,
                         void *context);
    void (*visit_chunks_quickly)(Engine *engine, Rect positions, ChunkVisitor *visit,
                                 void *context);
} EngineOps;

// The first member of each engine's own struct.
struct Engine {
    const EngineOps *ops;
};
