// Choosing a picture's level, and packing its chunks.
#include "board/query/picture.h"

#include "protocol/packed.h"
#include "protocol/request.h"

#define THUMBNAIL_SIZE 128

static View choose_view(Rect area, int64_t size) {
    int level = 0;
    while (level < WORLD_MAX_LEVEL &&
           (rect_coarsen(area, level).w > size || rect_coarsen(area, level).h > size))
        level++;
    Rect pixels = rect_coarsen(area, level);
    pixels.w = number_min(pixels.w, size);
    pixels.h = number_min(pixels.h, size);
    return (View){level, rect_coarsen(pixels, CHUNK_SHIFT)};
}

void picture_take(Picture *picture, World *world, Rect area, int64_t size) {
    picture->generation = world_generation(world);
    picture->population = world_population(world);
    picture->view = choose_view(rect_equal(area, RECT_EVERYWHERE) ? world_bounds(world) : area,
                                size == ABSENT ? THUMBNAIL_SIZE : size);
    Rect positions = picture->view.positions;
    buffer_truncate(&picture->chunks, 0);
    for (int64_t i = 0; i < positions.w * positions.h; i++) {
        Point position = {positions.x + i % positions.w, positions.y + i / positions.w};
        Chunk chunk;
        if (world_read_chunk(world, picture->view.level, position, &chunk))
            packed_write_live_cells(&picture->chunks, position, NULL, &chunk);
    }
}

void picture_of_shape(Picture *picture, const Shape *shape, int64_t generation) {
    picture->generation = generation;
    picture->population = shape_population(shape);
    picture->view = (View){0, rect_coarsen(shape_bounds(shape), CHUNK_SHIFT)};
    buffer_truncate(&picture->chunks, 0);
    for (size_t i = 0; i < shape_chunk_count(shape); i++) {
        Point position;
        Chunk chunk;
        shape_read_chunk(shape, i, 0, &position, &chunk);
        packed_write_live_cells(&picture->chunks, position, NULL, &chunk);
    }
}
