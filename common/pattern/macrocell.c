// Reading macrocell, Golly's quadtree. The tree is counted before it is expanded.
#include "pattern/macrocell.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct Node {
    union {
        uint64_t cells; // up to a leaf's level: bit 8y + x
        uint32_t children[MACROCELL_QUARTERS];
    };
    uint32_t chunks; // that have a cell, or UINT32_MAX if more; 0 or 1 up to a chunk's level
    uint8_t level;
    bool used;
} Node;

typedef struct Tree {
    Reader *reader;
    Node *nodes; // nodes[0] is the empty one
    size_t count, capacity;
    const char *root_line;
} Tree;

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
static bool find_child(Tree *tree, const char *at, int64_t number, int level, Node *child) {
    Reader *reader = tree->reader;
    if (level == 1) {
        bool alive;
        if (!reader_judge_state(reader, at, number, &alive))
            return false;
        *child = (Node){.cells = alive, .chunks = alive};
        return true;
    }
    if (number < 0 || (uint64_t)number >= tree->count)
        return reader_fail(reader, at, ERROR_BAD_PATTERN, "no line above is node %" PRId64, number);
    tree->nodes[number].used = true;
    *child = tree->nodes[number];
    return number == 0 || child->level == level - 1 ||
           reader_fail(reader, at, ERROR_BAD_PATTERN,
                       "node %" PRId64 " has level %d, so it cannot be a quarter of level %d",
                       number, child->level, level);
}

static bool read_branch(Tree *tree, Span line, Node *node) {
    Reader *reader = tree->reader;
    const char *at = line.at;
    int64_t level;
    if (!span_take_integer(&line, &level) || level < 1)
        return reader_expected(reader, at, "a leaf, or a node's level");
    if (level > MACROCELL_MAX_LEVEL)
        return reader_fail(reader, at, ERROR_TOO_LARGE, "the tree is past the limit of %d levels",
                           MACROCELL_MAX_LEVEL);
    node->level = (uint8_t)level;

    int64_t chunks = 0;
    for (int i = 0; i < MACROCELL_QUARTERS; i++) {
        at = line.at;
        int64_t number;
        Node child;
        if (!span_take_integer(&line, &number))
            return reader_expected(reader, at, "four numbers after the level");
        if (!find_child(tree, at, number, node->level, &child))
            return false;
        chunks += child.chunks;
        if (level > MACROCELL_LEAF_LEVEL)
            node->children[i] = (uint32_t)number;
        else
            node->cells |= child.cells << ((i / 2 * MACROCELL_LEAF_SIDE + i % 2) << (level - 1));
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
        if (span_take_prefix(&line, "#R "))
            rule = line;
        else if (span_take_prefix(&line, "#G ") && !reader_set_generation(reader, line))
            return false;
    }
    return reader_set_rule(reader, rule);
}

static void add_node(Tree *tree, Node node) {
    tree->nodes = memory_reserve(tree->nodes, &tree->capacity, tree->count + 1, sizeof node);
    tree->nodes[tree->count++] = node;
}

static bool is_node(Span line) {
    return !span_is_empty(line) && *line.at != '#';
}

// A node takes more room than its line, so their number has a limit of its own.
static bool admit_nodes(Reader *reader, Span lines) {
    const PatternLimits *limits = reader->limits;
    size_t most = limits->max_memory_bytes / sizeof(Node) + limits->max_text_bytes / sizeof(Node);
    size_t count = 0;
    for (Span line; span_take_line(&lines, &line);)
        if (is_node(line) && (++count > most || count == UINT32_MAX))
            return reader_fail(reader, line.at, ERROR_TOO_LARGE,
                               "the tree would pass the memory limit, at %zu nodes", count);
    return true;
}

static bool read_nodes(Tree *tree) {
    Reader *reader = tree->reader;
    Span rest = reader->body;
    Span line;
    span_take_line(&rest, &line); // the signature
    if (!admit_nodes(reader, rest))
        return false;
    add_node(tree, (Node){.used = true});
    while (span_take_line(&rest, &line)) {
        if (!is_node(line))
            continue;
        Node node = {0};
        if (!(is_one_of(*line.at, ".*$") ? read_leaf(reader, line, &node)
                                         : read_branch(tree, line, &node)))
            return false;
        add_node(tree, node);
        tree->root_line = line.at;
    }
    for (size_t i = 1; i + 1 < tree->count; i++)
        if (!tree->nodes[i].used)
            reader_warn(reader, tree->root_line,
                        "the last node leaves out node %zu, so the file may be cut short", i);
    return true;
}

static Point quarter_corner(Point corner, int level, int quarter) {
    int64_t half = INT64_C(1) << (level - 1);
    return (Point){corner.x + quarter % 2 * half, corner.y + quarter / 2 * half};
}

static void draw(const Tree *tree, const Node *node, Point corner, Bitmap *bitmap) {
    if (node->level > MACROCELL_LEAF_LEVEL) {
        for (int i = 0; i < MACROCELL_QUARTERS; i++)
            draw(tree, &tree->nodes[node->children[i]], quarter_corner(corner, node->level, i),
                 bitmap);
        return;
    }
    for (uint64_t cells = node->cells; cells; cells >>= MACROCELL_LEAF_SIDE)
        bitmap->rows[corner.y++] |= (cells & UINT8_MAX) << corner.x;
}

static bool expand(const Tree *tree, const Node *node, Point corner) {
    if (!node->chunks)
        return true;
    if (node->level > CHUNK_SHIFT) {
        for (int i = 0; i < MACROCELL_QUARTERS; i++)
            if (!expand(tree, &tree->nodes[node->children[i]],
                        quarter_corner(corner, node->level, i)))
                return false;
        return true;
    }
    Bitmap bitmap = {0};
    draw(tree, node, (Point){0, 0}, &bitmap);
    for (int y = 0; y < CHUNK_SIDE; y++)
        if (!canvas_add_bits(tree->reader->canvas, (Point){corner.x, corner.y + y}, bitmap.rows[y],
                             tree->reader->error))
            return false;
    return true;
}

static bool expand_root(const Tree *tree) {
    const Node *root = &tree->nodes[tree->count - 1];
    Reader *reader = tree->reader;
    uint64_t chunks = root->chunks == UINT32_MAX ? UINT64_MAX : root->chunks;
    int64_t half = (int64_t)((UINT64_C(1) << root->level) / 2);
    if (canvas_admit(reader->canvas, chunks, reader->error) &&
        expand(tree, root, (Point){-half, -half + MACROCELL_ROW_OFFSET}))
        return true;
    reader_locate_error(reader, tree->root_line);
    return false;
}

bool macrocell_read(Reader *reader) {
    Tree tree = {.reader = reader};
    bool ok = read_comments(reader) && read_nodes(&tree) && expand_root(&tree);
    free(tree.nodes);
    return ok;
}
