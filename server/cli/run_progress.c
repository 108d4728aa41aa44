// Stepping a world while a line on the terminal shows how far it has come.
#include "cli/run_progress.h"

#include <inttypes.h>

#define QUIET_NS (500 * MILLISECOND_NS)
#define REDRAW_NS (200 * MILLISECOND_NS)
#define WIPE_LINE "\r\033[K"

static void draw(FILE *terminal, World *world, double fraction, int64_t elapsed_ns) {
    double seconds_left = (double)elapsed_ns / SECOND_NS * (1 - fraction) / fraction;
    double left = seconds_left < 120 ? seconds_left : seconds_left / 60;
    const char *unit = seconds_left < 120 ? "s" : "min";
    if (left >= 120) {
        left /= 60;
        unit = "h";
    }
    fprintf(terminal, WIPE_LINE "%d%%  generation %" PRId64 "  %" PRId64 " cells  %.0f %s left",
            (int)(100 * fraction), world_generation(world), world_population(world), left, unit);
    fflush(terminal);
}

int64_t progress_step(World *world, int64_t generations, const Clock *clock, FILE *terminal,
                      int64_t *stepping_ns) {
    int64_t done = 0;
    int64_t slice = terminal ? 1 : generations;
    int64_t next_draw_ns = QUIET_NS;
    *stepping_ns = 0;
    while (done < generations) {
        slice = number_min(slice, generations - done);
        int64_t start_ns = clock_now_ns(clock);
        int64_t stepped = world_step(world, slice);
        int64_t slice_ns = clock_now_ns(clock) - start_ns;
        *stepping_ns += slice_ns;
        done += stepped;
        if (stepped < slice)
            break;

        if (terminal && *stepping_ns >= next_draw_ns) {
            draw(terminal, world, (double)done / (double)generations, *stepping_ns);
            next_draw_ns = *stepping_ns + REDRAW_NS;
        }
        if (slice_ns < REDRAW_NS / 4)
            slice *= 2;
        else if (slice_ns > REDRAW_NS)
            slice = (slice + 1) / 2;
    }
    if (terminal && next_draw_ns > QUIET_NS)
        fputs(WIPE_LINE, terminal);
    return done;
}
