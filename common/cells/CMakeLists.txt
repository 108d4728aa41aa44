lifeboard_module(cells
    SOURCES
        chunk.c
        quadtree.c
        quadtree_codec.c
        shape.c
        thumbnail.c
        tree/collector.c
        tree/forest.c
        tree/interner.c
        tree/tree.c
        tree/tree_count.c
        tree/tree_edit.c
        tree/tree_read.c
    USES base)
