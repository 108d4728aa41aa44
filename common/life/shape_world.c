// Copies cells between shapes and worlds.
#include "life/shape_world.h"

typedef struct Cutting {
    World *world;
    Rect area;
    Shape *shape;
} Cutting;

static bool cut_chunk(void *context, Point position, uint64_t stamp) {
    (void)stamp;
    Cutting *cutting = context;
    Chunk chunk;
    world_read_chunk(cutting->world, 0, position, &chunk);
    chunk_clip(&chunk, position, cutting->area);
    shape_add_chunk(cutting->shape, position, &chunk);
    return true;
}

Shape *shape_from_world(World *world, Rect area) {
    Cutting cutting = {world, area, shape_create()};
    world_visit_chunks(world, 0, rect_coarsen(area, CHUNK_SHIFT), cut_chunk, &cutting);
    return cutting.shape;
}

bool shape_paint_within(const Shape *shape, World *world, int color, size_t max_memory_bytes) {
    Chunk chunk;
    for (size_t i = 0; i < shape_chunk_count(shape); i++) {
        Point position;
        shape_read_chunk(shape, i, color, &position, &chunk);
        world_write_chunk(world, position, &chunk.alive, &chunk);
        if (world_memory_bytes(world) > max_memory_bytes)
            return false;
    }
    return true;
}

void shape_paint(const Shape *shape, World *world, int color) {
    shape_paint_within(shape, world, color, SIZE_MAX);
}
