// What a client holds of the board.
#include "support/screen.h"

#include "base/memory.h"
#include "base/random.h"
#include "support/unpack.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct PlacedPicture {
    Point position;
    Picture picture;
} PlacedPicture;

int64_t json_integer(const cJSON *object, const char *name) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, name);
    assert(cJSON_IsNumber(item));
    return (int64_t)item->valuedouble;
}

const char *json_text(const cJSON *object, const char *name) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, name));
    assert(text);
    return text;
}

Screen screen_make(void) {
    return (Screen){.pictures = map_make(sizeof(Point))};
}

void screen_free(Screen *screen) {
    map_free_with_values(&screen->pictures);
}

static Rect positions_in_view(const Screen *screen) {
    return rect_coarsen(screen->view, CHUNK_SHIFT + screen->level);
}

static Picture *picture_at(Screen *screen, Point position) {
    assert(rect_has_point(positions_in_view(screen), position));
    PlacedPicture *placed = map_get(&screen->pictures, &position);
    if (!placed) {
        placed = memory_alloc(sizeof *placed);
        placed->position = position;
        map_put(&screen->pictures, &position, placed);
    }
    return &placed->picture;
}

static size_t index_of(Point pixel) {
    return (size_t)((pixel.y & (CHUNK_SIDE - 1)) * CHUNK_SIDE + (pixel.x & (CHUNK_SIDE - 1)));
}

static Point point_from(const cJSON *x) {
    return (Point){(int64_t)x->valuedouble, (int64_t)x->next->valuedouble};
}

// Live cells have a third number, their colour.
static void apply_cells(Screen *screen, const cJSON *frame, const char *name) {
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(frame, name);
    assert(cJSON_IsArray(list));
    for (const cJSON *cell = list->child; cell; cell = cell->next) {
        Point at = point_from(cell->child);
        const cJSON *color = cell->child->next->next;
        uint8_t *pixel = &picture_at(screen, chunk_position(at))->pixels[index_of(at)];
        uint8_t value = color ? (uint8_t)(color->valueint + 1) : 0;
        assert(*pixel != value);
        *pixel = value;
    }
}

static bool free_if_outside(void *value, void *positions) {
    if (rect_has_point(*(const Rect *)positions, ((PlacedPicture *)value)->position))
        return false;
    free(value);
    return true;
}

static void apply_view(Screen *screen, const cJSON *frame) {
    const cJSON *view = cJSON_GetObjectItemCaseSensitive(frame, "view");
    if (!view)
        return;
    screen->view = (Rect){json_integer(view, "x"), json_integer(view, "y"), json_integer(view, "w"),
                          json_integer(view, "h")};
    screen->level = cJSON_HasObjectItem(frame, "level") ? (int)json_integer(frame, "level") : 0;
    Rect positions = positions_in_view(screen);
    map_remove_if(&screen->pictures, free_if_outside, &positions);
}

void screen_apply(Screen *screen, const cJSON *frame) {
    bool snapshot = strcmp(json_text(frame, "type"), "snapshot") == 0;
    assert(snapshot || screen->snapshots > 0);
    screen->snapshots += snapshot;
    screen->diffs += !snapshot;
    screen->generation = json_integer(frame, "generation");
    screen->population = json_integer(frame, "population");
    if (snapshot)
        screen_free(screen);
    apply_view(screen, frame);

    const cJSON *chunks = cJSON_GetObjectItemCaseSensitive(frame, "chunks");
    if (chunks) {
        for (const cJSON *x = chunks->child; x; x = x->next->next->next) {
            bool well_formed =
                unpack_chunk(x->next->next->valuestring, picture_at(screen, point_from(x)));
            assert(well_formed);
        }
    } else if (snapshot) {
        apply_cells(screen, frame, "cells");
    } else {
        apply_cells(screen, frame, "died");
        apply_cells(screen, frame, "born");
    }
}

int screen_get(const Screen *screen, Point pixel) {
    Point position = chunk_position(pixel);
    const PlacedPicture *placed = map_get(&screen->pictures, &position);
    return placed ? placed->picture.pixels[index_of(pixel)] - 1 : CELL_DEAD;
}

static bool shows_chunk(const Screen *screen, World *world, Point position) {
    Chunk chunk;
    bool has_cells = world_read_chunk(world, screen->level, position, &chunk);
    const PlacedPicture *placed = map_get(&screen->pictures, &position);
    if (!placed)
        return !has_cells;
    for (int i = 0; i < PICTURE_PIXELS; i++)
        if (placed->picture.pixels[i] != chunk_get(&chunk, i % CHUNK_SIDE, i / CHUNK_SIDE) + 1)
            return false;
    return true;
}

bool screen_shows(const Screen *screen, World *world) {
    Rect positions = positions_in_view(screen);
    for (int64_t y = positions.y; y < positions.y + positions.h; y++)
        for (int64_t x = positions.x; x < positions.x + positions.w; x++)
            if (!shows_chunk(screen, world, (Point){x, y}))
                return false;
    return screen->generation == world_generation(world) &&
           screen->population == world_population(world);
}

static uint64_t hash_pixel(Point position, int index, int color) {
    return random_mix(random_mix(random_mix((uint64_t)position.x) + (uint64_t)position.y) +
                      (uint64_t)(1 + index * COLOR_COUNT + color));
}

uint64_t screen_hash(const Screen *screen) {
    static const uint8_t DARK_ROW[CHUNK_SIDE];
    uint64_t hash = random_mix((uint64_t)screen->population);
    const PlacedPicture *placed;
    for (size_t at = 0; (placed = map_next(&screen->pictures, &at));) {
        const uint8_t *pixels = placed->picture.pixels;
        for (int row = 0; row < PICTURE_PIXELS; row += CHUNK_SIDE) {
            if (memcmp(pixels + row, DARK_ROW, CHUNK_SIDE) == 0)
                continue;
            for (int i = row; i < row + CHUNK_SIDE; i++)
                hash += pixels[i] ? hash_pixel(placed->position, i, pixels[i] - 1) : 0;
        }
    }
    return hash;
}

static uint64_t hash_chunk(World *world, int level, Point position) {
    Chunk chunk;
    if (!world_read_chunk(world, level, position, &chunk))
        return 0;
    uint64_t hash = 0;
    for (int y = 0; y < CHUNK_SIDE; y++) {
        for (uint64_t row = chunk.alive.rows[y]; row; row &= row - 1) {
            int x = __builtin_ctzll(row);
            hash += hash_pixel(position, y * CHUNK_SIDE + x, chunk_get(&chunk, x, y));
        }
    }
    return hash;
}

uint64_t screen_hash_world(Rect view, int level, World *world) {
    Rect positions = rect_coarsen(view, CHUNK_SHIFT + level);
    uint64_t hash = random_mix((uint64_t)world_population(world));
    for (int64_t y = positions.y; y < positions.y + positions.h; y++)
        for (int64_t x = positions.x; x < positions.x + positions.w; x++)
            hash += hash_chunk(world, level, (Point){x, y});
    return hash;
}
