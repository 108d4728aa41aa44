// Stepping a world while a line on the terminal shows how far it has come.
#include "cli/run_progress.h"

#include <inttypes.h>

#define QUIET_NS (500 * MILLISECOND_NS)
#define REDRAW_NS (200 * MILLISECOND_NS)
#define WIPE_LINE "\r\033[K"

static void draw_time_left(FILE *terminal, double fraction, int64_t elapsed_ns) {
    double seconds_left = (double)elapsed_ns / SECOND_NS * (1 - fraction) / fraction;
    double left = seconds_left < 120 ? seconds_left : seconds_left / 60;
    const char *unit = seconds_left < 120 ? "s" : "min";
    if (left >= 120) {
        left /= 60;
        unit = "h";
    }
    fprintf(terminal, "  %.0f %s left", left, unit);
}

static void draw(FILE *terminal, World *world, double fraction, int64_t elapsed_ns) {
    fprintf(terminal, WIPE_LINE "%d%%  generation %" PRId64 "  %" PRId64 " cells",
            (int)(100 * fraction), world_generation(world), world_population(world));
    // Leaps gather speed, so their pace so far says nothing of the time to come.
    if (world_engine(world) == ENGINE_TILES && fraction > 0)
        draw_time_left(terminal, fraction, elapsed_ns);
    fflush(terminal);
}

typedef struct Deadline {
    const Clock *clock;
    int64_t at_ns;
} Deadline;

static bool has_passed(void *context) {
    const Deadline *deadline = context;
    return clock_now_ns(deadline->clock) >= deadline->at_ns;
}

StepResult progress_step(World *world, int64_t generations, const Clock *clock, FILE *terminal,
                         int64_t *stepping_ns) {
    int64_t done = 0;
    *stepping_ns = 0;
    for (bool is_drawn = false;; is_drawn = true) {
        int64_t start_ns = clock_now_ns(clock);
        Deadline deadline = {clock, start_ns + (is_drawn ? REDRAW_NS : QUIET_NS)};
        StepBudget budget = {has_passed, &deadline};
        StepResult part = world_advance(world, generations - done, terminal ? &budget : NULL);
        *stepping_ns += clock_now_ns(clock) - start_ns;
        done += part.generations;
        if (part.end != STEP_BUDGET_SPENT) {
            if (is_drawn)
                fputs(WIPE_LINE, terminal);
            return (StepResult){done, part.end};
        }
        draw(terminal, world, (double)done / (double)generations, *stepping_ns);
    }
}
