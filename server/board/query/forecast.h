// A forecast: what a pattern would do among the cells around it, found by running them with it and
// without it. It is the work of a study.
#pragma once

#include "board/query/study.h"

typedef struct Forecast Forecast;

enum {
    FORECAST_MAX_PERIOD = 128
};

// The cells that can bear on a pattern with these bounds, if it is placed in `delay` generations
// and followed for `generations`.
Rect forecast_area(Grid grid, Rect bounds, int64_t delay, int64_t generations);

// Takes the surroundings' shape over, and borrows the pattern.
Forecast *forecast_create(const Pattern *surroundings, const Shape *pattern, int64_t delay,
                          int64_t generations);
void forecast_destroy(Forecast *forecast);

size_t forecast_memory_bytes(const Forecast *forecast);
// Works through one generation, and returns whether there are more.
bool forecast_work(Forecast *forecast, Study *study);
// Once there are none.
void forecast_report(const Forecast *forecast, Aim *aim);
