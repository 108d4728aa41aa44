// The selector: holds a world's engine, steps it, and changes it for the other.
//
// A change takes time, and can be spread over many budgets. Meanwhile the new engine is the
// "rival": the old one still has the truth, and edits go to both.
#pragma once

#include "life/engine.h"

typedef struct Selector Selector;

// Empty.
Selector *selector_create(const WorldConfig *config, const Rule *rule, int64_t generation);
void selector_destroy(Selector *selector);

Engine *selector_engine(const Selector *selector);
// NULL unless a change is under way.
Engine *selector_rival(const Selector *selector);
bool selector_is_hashed(const Selector *selector);
const char *selector_kernel(const Selector *selector);
const Rule *selector_rule(const Selector *selector);
const Boundaries *selector_boundaries(const Selector *selector);
int64_t selector_generation(const Selector *selector);
size_t selector_memory_bytes(const Selector *selector);

// These mean what they do for a world.
void selector_set_memory_limit(Selector *selector, size_t max_bytes);
void selector_trim(Selector *selector);
bool selector_set_rule(Selector *selector, const Rule *rule);
bool selector_set_boundaries(Selector *selector, const Boundaries *boundaries);
double selector_arena_bytes(Rect arena, int states);
Quadtree *selector_take_tree(Selector *selector, Rect area);
size_t selector_estimate_paste(Selector *selector, const Quadtree *cells, int color,
                               size_t max_bytes);
// False, with nothing changed, if the cells would not fit.
bool selector_paste(Selector *selector, const Quadtree *cells, int color);

// Without `may_change` it stays on its engine, unless the config names the other.
StepResult selector_step(Selector *selector, int64_t generations, const StepBudget *budget,
                         bool may_change);
