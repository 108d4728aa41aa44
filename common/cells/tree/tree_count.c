// Counts and bounds of a tree.
#include "cells/tree/tree_count.h"

static int64_t add_counts(int64_t a, int64_t b) {
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

static int64_t count_node(const Forest *forest, Memo *totals, Unit unit, NodeId node, int level) {
    if (!node)
        return 0;
    if (unit == UNIT_CHUNKS && level == CHUNK_SHIFT)
        return 1;
    if (level == LEAF_LEVEL)
        return block_count(forest_layer(forest, node, 0));

    // The lowest branches are quicker to count than to look up.
    bool is_remembered = level > (unit == UNIT_CHUNKS ? CHUNK_SHIFT : LEAF_LEVEL) + 1;
    Quarters key = {node_untinted(node), unit};
    const int64_t *known = is_remembered ? memo_get(totals, key) : NULL;
    if (known)
        return *known;
    Quarters quarters = forest_quarters(forest, node);
    int64_t count = 0;
    for (int i = 0; i < QUARTER_COUNT; i++)
        count = add_counts(count, count_node(forest, totals, unit, quarters[i], level - 1));
    return is_remembered ? memo_put(totals, key, count) : count;
}

int64_t square_count(const Forest *forest, Memo *totals, Unit unit, Square square) {
    return count_node(forest, totals, unit, square.node, square.level);
}

typedef struct Counting {
    const Forest *forest;
    Memo *totals;
    Memo parts; // of the squares that the area cuts
    Unit unit;
    Rect area;
} Counting;

static int64_t count_within(Counting *counting, Square square) {
    if (!square.node || rect_is_empty(rect_intersect(square_area(square), counting->area)))
        return 0;
    uint32_t cuts = square_cuts(square, counting->area);
    if (!cuts || (counting->unit == UNIT_CHUNKS && square.level == CHUNK_SHIFT))
        return square_count(counting->forest, counting->totals, counting->unit, square);
    if (square.level == LEAF_LEVEL) {
        Block inside = block_from_rect(square.corner, counting->area);
        inside = block_and(&inside, forest_layer(counting->forest, square.node, 0));
        return block_count(&inside);
    }

    Quarters key = {node_untinted(square.node), cuts};
    const int64_t *known = memo_get(&counting->parts, key);
    if (known)
        return *known;
    int64_t count = 0;
    for (int i = 0; i < QUARTER_COUNT; i++)
        count =
            add_counts(count, count_within(counting, square_quarter(counting->forest, square, i)));
    return memo_put(&counting->parts, key, count);
}

int64_t tree_count(Tree tree, Memo *totals, Unit unit, Rect area) {
    Counting counting = {tree.forest, totals, memo_make(), unit, area};
    int64_t count = count_within(&counting, tree_square(tree));
    memo_free(&counting.parts);
    return count;
}

typedef struct Tally {
    int64_t counts[COLOR_COUNT];
} Tally;

typedef struct TallyEntry {
    uint64_t node;
    Tally tally;
} TallyEntry;

#define TALLY_LAYOUT ((Layout){sizeof(uint64_t), sizeof(TallyEntry)})

typedef struct Tallies {
    const Forest *forest;
    Memo *totals;
    Interner branches; // the mixed ones that have been counted
} Tallies;

static void tally_leaf(const Forest *forest, NodeId node, Tally *tally) {
    Leaf leaf = forest_read_leaf(forest, node);
    for (int color = 0; color < COLOR_COUNT; color++) {
        Block cells = leaf.layers[0];
        for (int bit = 0; bit < COLOR_BITS; bit++)
            for (int i = 0; i < 4; i++)
                cells.words[i] &=
                    leaf.layers[1 + bit].words[i] ^ (color >> bit & 1 ? 0 : UINT64_MAX);
        tally->counts[color] = add_counts(tally->counts[color], block_count(&cells));
    }
}

// Adds the node's cells to the tally.
static void tally_node(Tallies *tallies, NodeId node, int level, Tally *tally) {
    if (!(node & NODE_MIXED)) {
        int64_t *count = &tally->counts[node & NODE_COLOR];
        *count = add_counts(*count,
                            count_node(tallies->forest, tallies->totals, UNIT_CELLS, node, level));
        return;
    }
    if (level == LEAF_LEVEL) {
        tally_leaf(tallies->forest, node, tally);
        return;
    }

    Interner *known = &tallies->branches;
    TallyEntry own = {.node = node};
    const TallyEntry *found = interner_find(known, TALLY_LAYOUT, &own);
    if (found)
        own = *found;
    for (int i = 0; !found && i < QUARTER_COUNT; i++)
        tally_node(tallies, forest_quarters(tallies->forest, node)[i], level - 1, &own.tally);
    if (!found && level >= CHUNK_SHIFT)
        interner_add(known, TALLY_LAYOUT, &own);
    for (int color = 0; color < COLOR_COUNT; color++)
        tally->counts[color] = add_counts(tally->counts[color], own.tally.counts[color]);
}

void tree_count_colors(Tree tree, Memo *totals, int64_t counts[COLOR_COUNT]) {
    Tallies tallies = {.forest = tree.forest, .totals = totals};
    interner_init(&tallies.branches, TALLY_LAYOUT);
    Tally tally = {0};
    tally_node(&tallies, tree.root, tree.level, &tally);
    memcpy(counts, tally.counts, sizeof tally.counts);
    interner_free(&tallies.branches);
}

typedef enum Side {
    SIDE_LEFT,
    SIDE_TOP,
    SIDE_RIGHT,
    SIDE_BOTTOM,
    SIDE_COUNT,
} Side;

static int64_t block_margin(const Block *block, Side side) {
    unsigned lines = 0;
    for (int y = 0; y < BLOCK_SIDE; y++)
        lines |= side == SIDE_LEFT || side == SIDE_RIGHT ? block->rows[y]
                                                         : (unsigned)(block->rows[y] != 0) << y;
    return side < SIDE_RIGHT ? __builtin_ctz(lines) : __builtin_clz(lines << BLOCK_SIDE);
}

// The empty lines of cells along one side of the node.
static int64_t find_margin(const Forest *forest, Memo *memo, NodeId node, int level, Side side) {
    static const int NEAREST[SIDE_COUNT][2] = {{NW, SW}, {NW, NE}, {NE, SE}, {SW, SE}};
    if (!node)
        return INT64_C(1) << level;
    if (level == LEAF_LEVEL)
        return block_margin(forest_layer(forest, node, 0), side);
    Quarters key = {node_untinted(node), side};
    const int64_t *known = memo_get(memo, key);
    if (known)
        return *known;

    Quarters quarters = forest_quarters(forest, node);
    const int *pair = NEAREST[side];
    int64_t margin = 0;
    if (!(quarters[pair[0]] | quarters[pair[1]])) {
        pair = NEAREST[(side + 2) % SIDE_COUNT];
        margin = INT64_C(1) << (level - 1);
    }
    margin += number_min(find_margin(forest, memo, quarters[pair[0]], level - 1, side),
                         find_margin(forest, memo, quarters[pair[1]], level - 1, side));
    return memo_put(memo, key, margin);
}

Rect tree_bounds(Tree tree) {
    if (!tree.root)
        return (Rect){0};
    Memo memo = memo_make();
    int64_t margins[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++)
        margins[side] = find_margin(tree.forest, &memo, tree.root, tree.level, side);
    memo_free(&memo);
    Rect all = square_area(tree_square(tree));
    return (Rect){all.x + margins[SIDE_LEFT], all.y + margins[SIDE_TOP],
                  all.w - margins[SIDE_LEFT] - margins[SIDE_RIGHT],
                  all.h - margins[SIDE_TOP] - margins[SIDE_BOTTOM]};
}
