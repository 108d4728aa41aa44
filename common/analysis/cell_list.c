// Cells as a sorted list.
#include "analysis/cell_list.h"

#include "base/memory.h"

#include <stdlib.h>

void cell_list_free(CellList *list) {
    free(list->cells);
    *list = (CellList){0};
}

void cell_list_add(CellList *list, Cell cell) {
    if (list->count == list->capacity)
        list->cells = memory_reserve(list->cells, &list->capacity, list->count + 1, sizeof cell);
    list->cells[list->count++] = cell;
}

// For anything that begins with a Point.
static int compare_places(const void *a, const void *b) {
    return point_compare(*(const Point *)a, *(const Point *)b);
}

void cell_list_sort(CellList *list) {
    if (list->count)
        qsort(list->cells, list->count, sizeof(Cell), compare_places);
}

CellList cell_list_copy(const CellList *list) {
    return (CellList){memory_copy(list->cells, list->count * sizeof(Cell)), list->count,
                      list->count};
}

void cell_list_move(CellList *list, Point offset) {
    for (size_t i = 0; i < list->count; i++) {
        list->cells[i].at.x += offset.x;
        list->cells[i].at.y += offset.y;
    }
}

Rect cell_list_bounds(const CellList *list) {
    if (!list->count)
        return (Rect){0};
    int64_t left = INT64_MAX;
    int64_t right = INT64_MIN;
    for (size_t i = 0; i < list->count; i++) {
        left = number_min(left, list->cells[i].at.x);
        right = number_max(right, list->cells[i].at.x);
    }
    int64_t top = list->cells[0].at.y;
    return (Rect){left, top, right - left + 1, list->cells[list->count - 1].at.y - top + 1};
}

static bool is_before(Point a, Point b) {
    return a.y < b.y || (a.y == b.y && a.x < b.x);
}

size_t cell_list_seek(const CellList *list, Point at) {
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (is_before(list->cells[middle].at, at))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Cell *cell_list_find(const CellList *list, Cell cell) {
    size_t index = cell_list_seek(list, cell.at);
    if (index == list->count)
        return NULL;
    Cell *found = &list->cells[index];
    return point_equal(found->at, cell.at) && found->state == cell.state ? found : NULL;
}

bool cell_list_is_translation(const CellList *a, const CellList *b) {
    if (a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++) {
        Cell one = a->cells[i];
        Cell other = b->cells[i];
        if (one.at.x - a->cells[0].at.x != other.at.x - b->cells[0].at.x ||
            one.at.y - a->cells[0].at.y != other.at.y - b->cells[0].at.y ||
            one.state != other.state)
            return false;
    }
    return true;
}

bool cell_list_cross_off(CellList *list, const CellList *part) {
    for (size_t i = 0; i < part->count; i++) {
        Cell *cell = cell_list_find(list, part->cells[i]);
        if (!cell)
            return false;
        cell->state = 0;
    }
    return true;
}

// Each row has a cursor, which only ever moves forward.
void cell_list_visit_pairs(const CellList *list, int distance, PairVisitor *visit, void *context) {
    const Cell *cells = list->cells;
    size_t cursors[MAX_PAIR_DISTANCE + 1] = {0};
    for (size_t i = 0; i < list->count; i++) {
        Point at = cells[i].at;
        cursors[0] = i + 1;
        for (int row = 0; row <= distance; row++) {
            Point first = {at.x - distance, at.y + row};
            size_t j = cursors[row];
            while (j < list->count && is_before(cells[j].at, first))
                j++;
            cursors[row] = j;
            for (; j < list->count && cells[j].at.y == first.y && cells[j].at.x <= at.x + distance;
                 j++)
                visit(context, &cells[i], &cells[j]);
        }
    }
}

// Worlds

static bool note_chunk(void *context, Point position, uint64_t stamp) {
    (void)stamp;
    cell_list_add(context, (Cell){.at = position});
    return true;
}

// Adds the cells of one row of chunks. Counting each row of cells first spares a sort.
static void read_band(CellList *list, World *world, const Cell *chunks, size_t chunk_count,
                      CellList *unsorted) {
    size_t starts[CHUNK_SIDE + 1] = {0};
    unsorted->count = 0;
    for (size_t i = 0; i < chunk_count; i++) {
        Chunk chunk;
        if (!world_read_chunk(world, 0, chunks[i].at, &chunk))
            continue;
        Rect area = chunk_area(chunks[i].at);
        for (int y = 0; y < CHUNK_SIDE; y++) {
            for (uint64_t row = chunk.alive.rows[y]; row; row &= row - 1) {
                int x = __builtin_ctzll(row);
                int state = chunk.age_bits ? chunk_get_state(&chunk, x, y) : 1;
                cell_list_add(unsorted, (Cell){{area.x + x, area.y + y}, 0, (uint8_t)state});
                starts[y + 1]++;
            }
        }
    }
    for (int y = 0; y < CHUNK_SIDE; y++)
        starts[y + 1] += starts[y];
    list->cells =
        memory_reserve(list->cells, &list->capacity, list->count + unsorted->count, sizeof(Cell));
    for (size_t i = 0; i < unsorted->count; i++) {
        Cell cell = unsorted->cells[i];
        list->cells[list->count + starts[cell.at.y & (CHUNK_SIDE - 1)]++] = cell;
    }
    list->count += unsorted->count;
}

void cell_list_read(CellList *list, World *world) {
    CellList chunks = {0};
    CellList unsorted = {0};
    world_visit_chunks_quickly(world, rect_coarsen(RECT_EVERYWHERE, CHUNK_SHIFT), note_chunk,
                               &chunks);
    cell_list_sort(&chunks);
    list->count = 0;
    for (size_t first = 0, end = 0; first < chunks.count; first = end) {
        while (end < chunks.count && chunks.cells[end].at.y == chunks.cells[first].at.y)
            end++;
        read_band(list, world, chunks.cells + first, end - first, &unsorted);
    }
    cell_list_free(&chunks);
    cell_list_free(&unsorted);
}

static void write_dying_cell(World *world, Point at, int state) {
    int x = (int)(at.x & (CHUNK_SIDE - 1));
    int y = (int)(at.y & (CHUNK_SIDE - 1));
    Chunk chunk;
    chunk_clear(&chunk);
    chunk_set(&chunk, x, y, 0);
    chunk_set_state(&chunk, x, y, state);
    world_write_chunk(world, chunk_position(at), &chunk.alive, &chunk);
}

void cell_list_write(const CellList *list, World *world, Point offset) {
    for (size_t i = 0; i < list->count; i++) {
        Cell cell = list->cells[i];
        Point at = {cell.at.x + offset.x, cell.at.y + offset.y};
        if (cell.state == 1)
            world_set(world, at, 0);
        else
            write_dying_cell(world, at, cell.state);
    }
}

Shape *cell_list_to_shape(const CellList *list) {
    Shape *shape = shape_create();
    for (size_t i = 0; i < list->count; i++)
        shape_add_run(shape, list->cells[i].at, 1, list->cells[i].state);
    return shape;
}
