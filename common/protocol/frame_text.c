// The parts of a frame's message. Most are only our own numbers, written directly: a cJSON tree
// of them would take twenty times as long.
#include "protocol/frame_text.h"

#include "protocol/json.h"
#include "protocol/packed.h"

static void write_number(Buffer *out, const char *before, int64_t value) {
    buffer_append_text(out, before);
    buffer_append_integer(out, value);
}

void frame_text_head(Buffer *out, const FrameHead *head) {
    bool packed = head->encoding == ENCODING_PACKED;
    buffer_append_text(out, head->snapshot ? "{\"type\":\"snapshot\"" : "{\"type\":\"diff\"");
    write_number(out, ",\"generation\":", head->generation);
    write_number(out, ",\"population\":", head->population);
    if (packed)
        write_number(out, ",\"frame\":", head->number);
    if (head->has_slack)
        buffer_append_text(out, ",\"slack\":true");
    if (head->view) {
        Rect cells = rect_refine(head->view->positions, CHUNK_SHIFT + head->view->level);
        if (packed)
            write_number(out, ",\"level\":", head->view->level);
        write_number(out, ",\"view\":{\"x\":", cells.x);
        write_number(out, ",\"y\":", cells.y);
        write_number(out, ",\"w\":", cells.w);
        write_number(out, ",\"h\":", cells.h);
        buffer_append_char(out, '}');
    }
    if (packed)
        buffer_append_text(out, ",\"chunks\":[");
    else
        buffer_append_text(out, head->snapshot ? ",\"cells\":[" : ",\"born\":[");
}

// Chunks

// With their colours and states in `colored`, unless that is NULL.
static void write_cells(Buffer *out, Point position, const Bitmap *cells, const Chunk *colored) {
    for (int y = 0; y < CHUNK_SIDE; y++) {
        for (uint64_t row = cells->rows[y]; row; row &= row - 1) {
            int x = __builtin_ctzll(row);
            write_number(out, ",[", position.x * CHUNK_SIDE + x);
            write_number(out, ",", position.y * CHUNK_SIDE + y);
            if (colored)
                write_number(out, ",", chunk_get(colored, x, y));
            if (colored && colored->age_bits && chunk_get_state(colored, x, y) > 1)
                write_number(out, ",", chunk_get_state(colored, x, y));
            buffer_append_char(out, ']');
        }
    }
}

static void add_only_in(Bitmap *cells, const Chunk *in, const Chunk *not_in) {
    for (int y = 0; y < CHUNK_SIDE; y++)
        cells->rows[y] |= in->alive.rows[y] & ~not_in->alive.rows[y];
}

void frame_text_chunk(Buffer *out, ChunkForm form, Point position, const Chunk *before,
                      const Chunk *after) {
    static const Chunk empty;
    before = before ? before : &empty;
    after = after ? after : &empty;
    Bitmap cells = {0};
    switch (form) {
    case FORM_PACKED_WHOLE:
        packed_write_chunk(out, position, NULL, after);
        break;
    case FORM_PACKED_CHANGE:
        packed_write_chunk(out, position, before, after);
        break;
    case FORM_LIVE_WHOLE:
        packed_write_live_cells(out, position, NULL, after);
        break;
    case FORM_LIVE_CHANGE:
        packed_write_live_cells(out, position, before, after);
        break;
    case FORM_CELLS_WHOLE:
        write_cells(out, position, &after->alive, after);
        break;
    case FORM_CELLS_BORN:
        chunk_find_altered(before, after, &cells);
        add_only_in(&cells, after, before);
        write_cells(out, position, &cells, after);
        break;
    default:
        add_only_in(&cells, before, after);
        write_cells(out, position, &cells, NULL);
        break;
    }
}

// Presence

void frame_text_online(Buffer *out, size_t online) {
    write_number(out, ",\"online\":", (int64_t)online);
}

void frame_text_open_seats(Buffer *out, SeatPart part) {
    static const char *const openings[] = {",\"seats\":[", ",\"cursors\":[", ",\"views\":["};
    buffer_append_text(out, openings[part]);
}

void frame_text_seat_player(Buffer *out, int seat, const Player *player, Role role) {
    cJSON *item = cJSON_CreateObject();
    json_add_integer(item, "seat", seat);
    if (player)
        json_spread_player(item, player, role);
    Buffer text = json_finish(item);
    buffer_printf(out, ",%s", text.data);
    buffer_free(&text);
}

void frame_text_seat_cursor(Buffer *out, int seat, Cursor cursor) {
    if (cursor.shown)
        buffer_printf(out, ",[%d,%.2f,%.2f]", seat, cursor.x, cursor.y);
    else
        buffer_printf(out, ",[%d]", seat);
}

void frame_text_seat_view(Buffer *out, int seat, Rect view) {
    write_number(out, ",[", seat);
    if (!rect_is_empty(view)) {
        write_number(out, ",", view.x);
        write_number(out, ",", view.y);
        write_number(out, ",", view.w);
        write_number(out, ",", view.h);
    }
    buffer_append_char(out, ']');
}
