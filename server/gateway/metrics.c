// The tables of metrics.
#include "gateway/metrics.h"

#include "base/memory.h"

#include <inttypes.h>

static void write_heading(Buffer *text, const char *name, const char *type, const char *help) {
    buffer_printf(text, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

void metrics_write(const Metric *metrics, size_t count, Buffer *text) {
    for (const Metric *metric = metrics; metric < metrics + count; metric++) {
        write_heading(text, metric->name, metric->type, metric->help);
        buffer_printf(text, "%s %.16g\n", metric->name, metric->value);
    }
}

void metrics_write_gateway(const Counters *counters, Levels levels, Buffer *text) {
    const Metric metrics[] = {
        {"lifeboard_clients", "gauge", "Open WebSocket connections.", (double)levels.clients},
        {"lifeboard_watched_chunks", "gauge", "Chunks held for viewers.",
         (double)levels.watched_chunks},
        {"lifeboard_unsent_bytes", "gauge", "Memory held for unsent messages.",
         (double)levels.unsent_bytes},
        {"lifeboard_received_bytes_total", "counter", "Bytes of messages received.",
         (double)counters->received_bytes},
        {"lifeboard_sent_bytes_total", "counter", "Bytes of messages and downloads sent.",
         (double)counters->sent_bytes},
        {"lifeboard_sent_messages_total", "counter", "Messages sent.",
         (double)counters->sent_messages},
        {"lifeboard_skipped_frames_total", "counter",
         "Frames that a client skipped by being behind.", (double)counters->skipped_frames},
        {"lifeboard_refused_connections_total", "counter", "Connections refused at a limit.",
         (double)counters->refused_connections},
        {"lifeboard_dropped_connections_total", "counter", "Connections that the server closed.",
         (double)counters->dropped_connections},
    };
    metrics_write(metrics, ARRAY_LENGTH(metrics), text);

    write_heading(text, "lifeboard_refusals_total", "counter", "Requests refused, by error code.");
    for (ErrorCode code = ERROR_NONE + 1; code < ERROR_CODE_COUNT; code++)
        buffer_printf(text, "lifeboard_refusals_total{code=\"%s\"} %" PRId64 "\n",
                      error_code_name(code), counters->refusals[code]);
}

static double seconds(int64_t duration_ns) {
    return (double)duration_ns / SECOND_NS;
}

static void write_per_tick(Buffer *text, const char *name, const char *help, int64_t sum_ns,
                           int64_t ticks) {
    write_heading(text, name, "summary", help);
    buffer_printf(text, "%s_sum %.9f\n%s_count %" PRId64 "\n", name, seconds(sum_ns), name, ticks);
}

void metrics_write_site(SiteStats site, RoomStats room, Buffer *text) {
    const BoardStats board = room.board;
    const CatalogStats others = site.boards;
    const CatalogStats sandboxes = site.sandboxes;
    const Status *status = room.status;
    const Metric metrics[] = {
        {"lifeboard_running", "gauge", "Whether the tick is running.", status->running},
        {"lifeboard_generation", "gauge", "The board's generation.", (double)status->generation},
        {"lifeboard_population", "gauge", "Live cells.", (double)status->population},
        {"lifeboard_tick_lateness_max_seconds", "gauge", "The latest that a tick began, of late.",
         seconds(board.max_late_ns)},
        {"lifeboard_world_memory_bytes", "gauge", "Memory that the world takes.",
         (double)board.world_bytes},
        {"lifeboard_store_bytes", "gauge", "The size of the store.", (double)board.store_bytes},
        {"lifeboard_store_failing", "gauge", "Whether writes are failing.",
         status->storage_error[0] != 0},
        {"lifeboard_players", "gauge", "Players online.", (double)room.players},
        {"lifeboard_boards", "gauge", "Boards besides the main one.", (double)others.boards},
        {"lifeboard_boards_loaded", "gauge", "Those that are awake.", (double)others.loaded},
        {"lifeboard_boards_running", "gauge", "Those that are awake and running.",
         (double)others.running},
        {"lifeboard_boards_damaged", "gauge", "Those that cannot be opened.",
         (double)others.damaged},
        {"lifeboard_boards_world_memory_bytes", "gauge", "Memory that their worlds take.",
         (double)others.world_bytes},
        {"lifeboard_boards_store_bytes", "gauge", "The size of their stores.",
         (double)others.store_bytes},
        {"lifeboard_boards_tick_lateness_max_seconds", "gauge",
         "The latest that a tick of theirs began, of late.", seconds(others.max_late_ns)},
        {"lifeboard_sandboxes", "gauge", "Private boards in memory.", (double)sandboxes.boards},
        {"lifeboard_sandboxes_running", "gauge", "Those that are running.",
         (double)sandboxes.running},
        {"lifeboard_sandboxes_memory_bytes", "gauge",
         "Memory that their worlds and histories take.",
         (double)(sandboxes.world_bytes + sandboxes.store_bytes)},
        {"lifeboard_frames_total", "counter", "Frames that the board published.",
         (double)room.frames},
    };
    metrics_write(metrics, ARRAY_LENGTH(metrics), text);

    write_per_tick(text, "lifeboard_tick_seconds", "Time spent stepping.", board.tick_ns,
                   board.ticks);
    write_per_tick(text, "lifeboard_tick_lateness_seconds", "How late ticks began.", board.late_ns,
                   board.ticks);
}
