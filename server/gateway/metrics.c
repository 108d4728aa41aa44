// The table of metrics.
#include "gateway/metrics.h"

#include "base/memory.h"

#include <inttypes.h>

typedef struct Metric {
    const char *name;
    const char *type;
    const char *help;
    double value;
} Metric;

static void write_heading(Buffer *text, const char *name, const char *type, const char *help) {
    buffer_printf(text, "# HELP lifeboard_%s %s\n# TYPE lifeboard_%s %s\n", name, help, name, type);
}

static double seconds(int64_t duration_ns) {
    return (double)duration_ns / SECOND_NS;
}

static void write_per_tick(Buffer *text, const char *name, const char *help, int64_t sum_ns,
                           int64_t ticks) {
    write_heading(text, name, "summary", help);
    buffer_printf(text, "lifeboard_%s_sum %.9f\nlifeboard_%s_count %" PRId64 "\n", name,
                  seconds(sum_ns), name, ticks);
}

void metrics_write(const Counters *counters, Levels levels, RoomStats room, Buffer *text) {
    const BoardStats board = room.board;
    const CatalogStats others = levels.site.boards;
    const CatalogStats sandboxes = levels.site.sandboxes;
    const Status *status = room.status;
    const Metric metrics[] = {
        {"running", "gauge", "Whether the tick is running.", status->running},
        {"generation", "gauge", "The board's generation.", (double)status->generation},
        {"population", "gauge", "Live cells.", (double)status->population},
        {"tick_lateness_max_seconds", "gauge", "The latest that a tick began, of late.",
         seconds(board.max_late_ns)},
        {"world_memory_bytes", "gauge", "Memory that the world takes.", (double)board.world_bytes},
        {"store_bytes", "gauge", "The size of the store.", (double)board.store_bytes},
        {"store_failing", "gauge", "Whether writes are failing.", status->storage_error[0] != 0},
        {"clients", "gauge", "Open WebSocket connections.", (double)levels.clients},
        {"players", "gauge", "Players online.", (double)room.players},
        {"watched_chunks", "gauge", "Chunks held for viewers.", (double)levels.watched_chunks},
        {"unsent_bytes", "gauge", "Memory held for unsent messages.", (double)levels.unsent_bytes},
        {"boards", "gauge", "Boards besides the main one.", (double)others.boards},
        {"boards_loaded", "gauge", "Those that are awake.", (double)others.loaded},
        {"boards_running", "gauge", "Those that are awake and running.", (double)others.running},
        {"boards_damaged", "gauge", "Those that cannot be opened.", (double)others.damaged},
        {"boards_world_memory_bytes", "gauge", "Memory that their worlds take.",
         (double)others.world_bytes},
        {"boards_store_bytes", "gauge", "The size of their stores.", (double)others.store_bytes},
        {"boards_tick_lateness_max_seconds", "gauge",
         "The latest that a tick of theirs began, of late.", seconds(others.max_late_ns)},
        {"sandboxes", "gauge", "Private boards in memory.", (double)sandboxes.boards},
        {"sandboxes_running", "gauge", "Those that are running.", (double)sandboxes.running},
        {"sandboxes_memory_bytes", "gauge", "Memory that their worlds and histories take.",
         (double)(sandboxes.world_bytes + sandboxes.store_bytes)},
        {"received_bytes_total", "counter", "Bytes of messages received.",
         (double)counters->received_bytes},
        {"sent_bytes_total", "counter", "Bytes of messages and downloads sent.",
         (double)counters->sent_bytes},
        {"sent_messages_total", "counter", "Messages sent.", (double)counters->sent_messages},
        {"frames_total", "counter", "Frames that the board published.", (double)room.frames},
        {"skipped_frames_total", "counter", "Frames that a client skipped by being behind.",
         (double)counters->skipped_frames},
        {"refused_connections_total", "counter", "Connections refused at a limit.",
         (double)counters->refused_connections},
        {"dropped_connections_total", "counter", "Connections that the server closed.",
         (double)counters->dropped_connections},
    };
    for (const Metric *metric = metrics; metric < metrics + ARRAY_LENGTH(metrics); metric++) {
        write_heading(text, metric->name, metric->type, metric->help);
        buffer_printf(text, "lifeboard_%s %.16g\n", metric->name, metric->value);
    }

    write_per_tick(text, "tick_seconds", "Time spent stepping.", board.tick_ns, board.ticks);
    write_per_tick(text, "tick_lateness_seconds", "How late ticks began.", board.late_ns,
                   board.ticks);

    write_heading(text, "refusals_total", "counter", "Requests refused, by error code.");
    for (ErrorCode code = ERROR_NONE + 1; code < ERROR_CODE_COUNT; code++)
        buffer_printf(text, "lifeboard_refusals_total{code=\"%s\"} %" PRId64 "\n",
                      error_code_name(code), counters->refusals[code]);
}
