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

static void draw(Progress *progress, World *world) {
    FILE *terminal = progress->terminal;
    double fraction = progress->done / progress->total;
    fprintf(terminal, WIPE_LINE "%d%%  generation %" PRId64 "  %" PRId64 " cells",
            (int)(100 * fraction), world_generation(world), world_population(world));
    int64_t now_ns = clock_now_ns(&progress->clock);
    // Leaps gather speed, so their pace so far says nothing of the time to come.
    if (world_engine(world) == ENGINE_TILES && fraction > 0)
        draw_time_left(terminal, fraction, now_ns - progress->began_ns);
    fflush(terminal);
    progress->is_drawn = true;
    progress->next_draw_ns = now_ns + REDRAW_NS;
}

static bool is_time_to_draw(void *context) {
    const Progress *progress = context;
    return clock_now_ns(&progress->clock) >= progress->next_draw_ns;
}

Progress progress_begin(Clock clock, FILE *terminal, double total_generations) {
    int64_t now_ns = clock_now_ns(&clock);
    return (Progress){clock, terminal, .total = total_generations, .began_ns = now_ns,
                      .next_draw_ns = now_ns + QUIET_NS};
}

StepEnd progress_advance(Progress *progress, World *world, int64_t generations) {
    StepBudget budget = {is_time_to_draw, progress};
    StepResult part;
    do {
        if (progress->terminal && is_time_to_draw(progress))
            draw(progress, world);
        int64_t start_ns = clock_now_ns(&progress->clock);
        part = world_advance(world, generations, progress->terminal ? &budget : NULL);
        progress->stepping_ns += clock_now_ns(&progress->clock) - start_ns;
        progress->done += (double)part.generations;
        generations -= part.generations;
    } while (part.end == STEP_BUDGET_SPENT);
    return part.end;
}

int64_t progress_end(const Progress *progress) {
    if (progress->is_drawn)
        fputs(WIPE_LINE, progress->terminal);
    return progress->stepping_ns;
}
