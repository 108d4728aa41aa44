// Reading macrocell, Golly's quadtree. Its nodes are counted first. A small pattern is then
// expanded, and a large one becomes a tree of ours, unless its rule is a Generations rule.
#include "pattern/format/macrocell.h"

#include "base/memory.h"
#include "cells/tree/tree_edit.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    FEW_CHUNKS = 4096,   // are always expanded, if they fit
    NODES_PER_CHUNK = 4, // with more, a pattern repeats too little to gain by a tree
};

typedef struct Node {
    union {
        uint64_t cells; // up to a leaf's level: bit 8y + x
        uint32_t children[QUARTER_COUNT];
    };
    uint32_t chunks; // that have a cell, or UINT32_MAX if more; 0 or 1 up to a chunk's level
    uint8_t level;
    bool used;
} Node;

typedef struct Listing {
    Reader *reader;
    Node *nodes; // nodes[0] is the empty one
    size_t count, capacity;
    RowAges *ages; // of each node's `cells`; NULL unless cells may be dying
    const char *root_line;
} Listing;

static bool read_leaf(Reader *reader, Span line, Node *node) {
    for (int y = 0; !span_is_empty(line); y++) {
        if (y == MACROCELL_LEAF_SIDE)
            return reader_fail(reader, line.at, ERROR_BAD_PATTERN, "a leaf has only 8 rows");
        for (int x = 0; line.at < line.end && *line.at != '$'; x++, line.at++) {
            // '.' and '*' differ in one bit, so neither test has to guess which it is.
            if ((*line.at | ('.' ^ '*')) != '.')
                return reader_expected(reader, line.at, "'.', '*' or '$'");
            if (x == MACROCELL_LEAF_SIDE)
                return reader_fail(reader, line.at, ERROR_BAD_PATTERN, "a leaf has only 8 columns");
            node->cells |= (uint64_t)(*line.at == '*') << (y * MACROCELL_LEAF_SIDE + x);
        }
        line.at += !span_is_empty(line);
    }
    node->level = MACROCELL_LEAF_LEVEL;
    node->chunks = node->cells != 0;
    return true;
}

// Finds what a number stands for in a node of `level`. At level 1 it is a cell's state.
static bool find_child(Listing *listing, const char *at, int64_t number, int level, Node *child) {
    Reader *reader = listing->reader;
    if (level == 1) {
        int state;
        if (!reader_judge_state(reader, at, number, &state))
            return false;
        *child = (Node){.cells = state != 0, .chunks = state != 0};
        return true;
    }
    if (number < 0 || (uint64_t)number >= listing->count)
        return reader_fail(reader, at, ERROR_BAD_PATTERN, "no line above is node %" PRId64, number);
    listing->nodes[number].used = true;
    *child = listing->nodes[number];
    return number == 0 || child->level == level - 1 ||
           reader_fail(reader, at, ERROR_BAD_PATTERN,
                       "node %" PRId64 " has level %d, so it cannot be a quarter of level %d",
                       number, child->level, level);
}

// Adds a quarter to the node that is being read, which is no larger than a leaf.
static void add_quarter(Listing *listing, Node *node, int quarter, const Node *child,
                        int64_t number) {
    int shift = (quarter / 2 * MACROCELL_LEAF_SIDE + quarter % 2) << (node->level - 1);
    node->cells |= child->cells << shift;
    if (!listing->ages || !number)
        return;
    RowAges *ages = &listing->ages[listing->count];
    if (node->level == 1)
        row_ages_add(ages, UINT64_C(1) << shift, (int)number);
    for (int bit = 0; node->level > 1 && bit < AGE_BITS; bit++)
        ages->planes[bit] |= listing->ages[number].planes[bit] << shift;
}

static bool read_branch(Listing *listing, Span line, Node *node) {
    Reader *reader = listing->reader;
    const char *at = line.at;
    int64_t level;
    if (!span_take_integer(&line, &level) || level < 1)
        return reader_expected(reader, at, "a leaf, or a node's level");
    if (level > MACROCELL_MAX_LEVEL)
        return reader_fail(reader, at, ERROR_TOO_LARGE, "the tree is past the limit of %d levels",
                           MACROCELL_MAX_LEVEL);
    node->level = (uint8_t)level;

    int64_t chunks = 0;
    for (int i = 0; i < QUARTER_COUNT; i++) {
        at = line.at;
        int64_t number;
        Node child;
        if (!span_take_integer(&line, &number))
            return reader_expected(reader, at, "four numbers after the level");
        if (!find_child(listing, at, number, node->level, &child))
            return false;
        chunks += child.chunks;
        if (level > MACROCELL_LEAF_LEVEL)
            node->children[i] = (uint32_t)number;
        else
            add_quarter(listing, node, i, &child, number);
    }
    node->chunks = (uint32_t)number_min(chunks, level > CHUNK_SHIFT ? UINT32_MAX : 1);
    return span_is_empty(line) || reader_expected(reader, line.at, "the end of the line");
}

static bool read_comments(Reader *reader) {
    Span rule = {0};
    Span rest = reader->body;
    for (Span line; span_take_comment(&rest, &line);) {
        if (span_starts_with(line, "#FRAME"))
            return reader_fail(reader, line.at, ERROR_UNSUPPORTED,
                               "macrocell timelines are not supported");
        // Golly needs no space after the letter, but "#Rake" is only a comment.
        bool is_spaced = span_length(line) > 2 && line.at[2] == ' ';
        if (span_take_prefix(&line, "#R")) {
            if (is_spaced || span_has_any(line, "/"))
                rule = line;
        } else if (span_take_prefix(&line, "#G") && (is_spaced || is_digit(*line.at)) &&
                   !reader_set_generation(reader, line)) {
            return false;
        }
    }
    return reader_set_rule(reader, rule);
}

static void add_node(Listing *listing, Node node) {
    listing->nodes =
        memory_reserve(listing->nodes, &listing->capacity, listing->count + 1, sizeof node);
    listing->nodes[listing->count++] = node;
}

static bool is_node(Span line) {
    return !span_is_empty(line) && *line.at != '#';
}

// A node takes more room than its line, so their number has a limit of its own.
static bool admit_nodes(Listing *listing, Span lines) {
    Reader *reader = listing->reader;
    const PatternLimits *limits = reader->limits;
    size_t node_bytes = sizeof(Node) + (reader_keeps_states(reader) ? sizeof(RowAges) : 0);
    size_t most = limits->max_memory_bytes / node_bytes + limits->max_text_bytes / node_bytes;
    size_t count = 0;
    for (Span line; span_take_line(&lines, &line);)
        if (is_node(line) && (++count > most || count == UINT32_MAX))
            return reader_fail(reader, line.at, ERROR_TOO_LARGE,
                               "the tree would pass the memory limit, at %zu nodes", count);
    if (reader_keeps_states(reader))
        listing->ages = memory_alloc((count + 1) * sizeof(RowAges));
    return true;
}

static bool read_nodes(Listing *listing) {
    Reader *reader = listing->reader;
    Span rest = reader->body;
    Span line;
    span_take_line(&rest, &line); // the signature
    if (!admit_nodes(listing, rest))
        return false;
    add_node(listing, (Node){.used = true});
    while (span_take_line(&rest, &line)) {
        if (!is_node(line))
            continue;
        Node node = {0};
        if (!(is_one_of(*line.at, ".*$") ? read_leaf(reader, line, &node)
                                         : read_branch(listing, line, &node)))
            return false;
        add_node(listing, node);
        listing->root_line = line.at;
    }
    for (size_t i = 1; i + 1 < listing->count; i++)
        if (!listing->nodes[i].used)
            reader_warn(reader, listing->root_line,
                        "the last node leaves out node %zu, so the file may be cut short", i);
    return true;
}

static Point quarter_corner(Point corner, int level, int quarter) {
    int64_t half = INT64_C(1) << (level - 1);
    return (Point){corner.x + quarter % 2 * half, corner.y + quarter / 2 * half};
}

static void draw_leaf(uint64_t cells, Point corner, Bitmap *bitmap) {
    for (; cells; cells >>= MACROCELL_LEAF_SIDE)
        bitmap->rows[corner.y++] |= (cells & UINT8_MAX) << corner.x;
}

static void draw(const Listing *listing, const Node *node, Point corner, Chunk *chunk) {
    if (node->level > MACROCELL_LEAF_LEVEL) {
        for (int i = 0; i < QUARTER_COUNT; i++)
            draw(listing, &listing->nodes[node->children[i]],
                 quarter_corner(corner, node->level, i), chunk);
        return;
    }
    draw_leaf(node->cells, corner, &chunk->alive);
    for (int bit = 0; listing->ages && bit < chunk->age_bits; bit++)
        draw_leaf(listing->ages[node - listing->nodes].planes[bit], corner, &chunk->ages[bit]);
}

// For a node that is no larger than a chunk.
static bool expand_chunk(const Listing *listing, const Node *node, Point corner) {
    Chunk chunk;
    chunk_clear(&chunk);
    while (listing->ages && (listing->reader->states - 2) >> chunk.age_bits)
        chunk.ages[chunk.age_bits++] = (Bitmap){0};
    draw(listing, node, (Point){0, 0}, &chunk);

    RowAges ages = {0};
    for (int y = 0; y < CHUNK_SIDE; y++) {
        for (int bit = 0; bit < chunk.age_bits; bit++)
            ages.planes[bit] = chunk.ages[bit].rows[y];
        if (!canvas_add_bits(listing->reader->canvas, (Point){corner.x, corner.y + y},
                             chunk.alive.rows[y], chunk.age_bits ? &ages : NULL,
                             listing->reader->error))
            return false;
    }
    return true;
}

static bool expand(const Listing *listing, const Node *node, Point corner) {
    if (!node->chunks)
        return true;
    if (node->level <= CHUNK_SHIFT)
        return expand_chunk(listing, node, corner);
    for (int i = 0; i < QUARTER_COUNT; i++)
        if (!expand(listing, &listing->nodes[node->children[i]],
                    quarter_corner(corner, node->level, i)))
            return false;
    return true;
}

static bool expand_root(const Listing *listing) {
    const Node *root = &listing->nodes[listing->count - 1];
    Reader *reader = listing->reader;
    uint64_t chunks = root->chunks == UINT32_MAX ? UINT64_MAX : root->chunks;
    int64_t half = (int64_t)((UINT64_C(1) << root->level) / 2);
    if (canvas_admit(reader->canvas, chunks, reader->error) &&
        expand(listing, root, (Point){-half, -half + MACROCELL_ROW_OFFSET}))
        return true;
    reader_locate_error(reader, listing->root_line);
    return false;
}

static bool becomes_tree(const Listing *listing) {
    const Node *root = &listing->nodes[listing->count - 1];
    const Reader *reader = listing->reader;
    if (!reader->may_give_tree || reader->pattern->rule.states > 2 || root->level < TREE_MIN_LEVEL)
        return false;
    return root->chunks == UINT32_MAX || !canvas_admit(reader->canvas, root->chunks, &(Error){0}) ||
           (root->chunks > FEW_CHUNKS && root->chunks > listing->count / NODES_PER_CHUNK);
}

// `ids` has those of the nodes above it.
static NodeId plant_node(const Listing *listing, const Node *node, const NodeId *ids,
                         Forest *forest) {
    if (node->level < LEAF_LEVEL)
        return NODE_EMPTY;
    const uint32_t *children = node->children;
    if (node->level > LEAF_LEVEL)
        return forest_join(forest, (Quarters){ids[children[NW]], ids[children[NE]],
                                              ids[children[SW]], ids[children[SE]]});
    Block block = {0};
    for (int i = 0; i < QUARTER_COUNT; i++) {
        Point corner = quarter_corner((Point){0, 0}, LEAF_LEVEL, i);
        for (uint64_t cells = listing->nodes[children[i]].cells; cells;
             cells >>= MACROCELL_LEAF_SIDE)
            block.rows[corner.y++] |= (uint16_t)((cells & UINT8_MAX) << corner.x);
    }
    return forest_add_block(forest, &block);
}

// False if it would pass the memory limit.
static bool plant(const Listing *listing, Forest *forest, Tree *tree) {
    size_t max_bytes = listing->reader->limits->max_memory_bytes;
    NodeId *ids = memory_alloc(listing->count * sizeof *ids);
    bool fits = true;
    for (size_t i = 1; fits && i < listing->count; i++) {
        ids[i] = plant_node(listing, &listing->nodes[i], ids, forest);
        fits = forest_memory_bytes(forest) <= max_bytes && !forest_is_crowded(forest);
    }
    *tree = (Tree){forest, ids[listing->count - 1], listing->nodes[listing->count - 1].level};
    free(ids);
    return fits && tree_move(tree, (Point){0, MACROCELL_ROW_OFFSET}, max_bytes);
}

static bool make_tree(const Listing *listing, Forest *forest) {
    Reader *reader = listing->reader;
    const char *at = listing->root_line;
    Tree tree;
    if (!plant(listing, forest, &tree))
        return reader_fail(reader, at, ERROR_TOO_LARGE,
                           "the pattern would pass the memory limit of %zu bytes for its nodes",
                           reader->limits->max_memory_bytes);
    if (tree.level > TREE_MAX_LEVEL)
        return reader_fail(reader, at, ERROR_TOO_LARGE,
                           "cells lie past the limit of 2^61 from the origin");
    Pattern *pattern = reader->pattern;
    pattern->tree = quadtree_from_tree(tree, RECT_EVERYWHERE);
    return rect_has_rect(grid_bounds(pattern->rule.grid), quadtree_bounds(pattern->tree)) ||
           reader_fail(reader, at, ERROR_BAD_PATTERN, "cells lie outside the rule's grid");
}

static bool give_tree(const Listing *listing) {
    Forest forest;
    forest_init(&forest);
    bool ok = make_tree(listing, &forest);
    forest_free(&forest);
    return ok;
}

bool macrocell_read(Reader *reader) {
    Listing listing = {.reader = reader};
    bool ok = read_comments(reader) && read_nodes(&listing) &&
              (becomes_tree(&listing) ? give_tree(&listing) : expand_root(&listing));
    free(listing.nodes);
    free(listing.ages);
    return ok;
}
