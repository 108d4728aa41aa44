// Changes a tree's level, and leaves its cells where they are.
#include "cells/tree/tree.h"

Tree tree_pad(Tree tree, int level) {
    for (; tree.level < level; tree.level++) {
        Quarters quarters = forest_quarters(tree.forest, tree.root);
        for (int i = 0; i < QUARTER_COUNT; i++) {
            Quarters padded = {0};
            padded[SE - i] = quarters[i];
            quarters[i] = forest_join(tree.forest, padded);
        }
        tree.root = forest_join(tree.forest, quarters);
    }
    return tree;
}

Tree tree_trim(Tree tree, int level) {
    for (; tree.level > level; tree.level--) {
        Quarters quarters = forest_quarters(tree.forest, tree.root);
        for (int i = 0; i < QUARTER_COUNT; i++) {
            Quarters rim = forest_quarters(tree.forest, quarters[i]);
            rim[SE - i] = NODE_EMPTY;
            if (quarters_merge(rim))
                return tree;
        }
        tree.root = forest_middle(tree.forest, quarters);
    }
    return tree_pad(tree, level);
}
