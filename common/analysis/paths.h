// Whether objects that move in straight lines will ever come near enough to affect each other.
#pragma once

#include "analysis/cycle.h"

// A box that moves by `shift` in each `period` generations.
typedef struct Path {
    Rect box;
    Point shift;
    int64_t period;
} Path;

// From that generation on.
Path path_of_object(const Object *object, int64_t generation);
Path path_of_still_box(Rect box);

bool paths_have_same_velocity(const Path *a, const Path *b);
// Whether they will be near each other at the same time.
bool paths_meet(const Path *a, const Path *b);
// Whether one comes near a place where the other has been or will be.
bool paths_cross(const Path *a, const Path *b);

// Whether the objects are sure never to affect each other, if they have not done so in the last
// `watched` generations. It reorders the paths. False also if the budget is spent.
bool paths_stay_apart(Analysis *analysis, Path *paths, size_t count, int64_t watched);
