// Building a client's next frame from the mirror.
#include "view/update.h"

bool update_is_needed(Holding *holding, const Mirror *mirror, const Presence *presence) {
    Moment *held = &holding->moment;
    View view = holding->pan.view;
    const Moment *now = mirror_moment(mirror, view.level);
    if (holding->pan.presence && holding->presence_version < presence_announced(presence))
        return true;
    if (held->frame == now->frame)
        return false;
    if (held->generation != now->generation || held->population != now->population ||
        held->epoch != now->epoch || held->frame < mirror_horizon(mirror) ||
        mirror_has_changed(mirror, view, held->frame))
        return true;
    held->frame = now->frame;
    return false;
}

// A walk over the chunks of a view.
typedef struct Walk {
    Rect held; // positions; none if a snapshot is being built
    int64_t held_frame;
    ChunkForm form; // for add_cells()
    bool states;    // for add_packed()
    bool too_far_behind;
    Message *message;
} Walk;

static void add_packed(void *context, ChunkVersion *chunk) {
    const Walk *walk = context;
    bool hides_dying = chunk->has_dying && !walk->states;
    ChunkForm whole = hides_dying ? FORM_LIVE_WHOLE : FORM_PACKED_WHOLE;
    ChunkForm change = hides_dying ? FORM_LIVE_CHANGE : FORM_PACKED_CHANGE;
    if (!rect_has_point(walk->held, chunk->position)) {
        if (chunk->image)
            message_add_chunk(walk->message, chunk, whole);
    } else if (chunk->since > walk->held_frame) {
        bool holds_before = chunk->before && chunk->before_since <= walk->held_frame;
        message_add_chunk(walk->message, chunk, holds_before ? change : whole);
    }
}

static void add_cells(void *context, ChunkVersion *chunk) {
    const Walk *walk = context;
    if (walk->form == FORM_CELLS_DIED ? chunk->before : chunk->image)
        message_add_chunk(walk->message, chunk, walk->form);
}

static void check_one_step_behind(void *context, ChunkVersion *chunk) {
    Walk *walk = context;
    walk->too_far_behind |= chunk->before_since > walk->held_frame;
}

static bool needs_snapshot(const Holding *holding, const Pan *pan, const Mirror *mirror) {
    const Pan *shown = &holding->pan;
    const Moment *held = &holding->moment;
    if (rect_is_empty(shown->view.positions) ||
        held->epoch != mirror_moment(mirror, pan->view.level)->epoch ||
        held->frame < mirror_horizon(mirror) || pan->encoding != shown->encoding)
        return true;
    if (pan->encoding == ENCODING_PACKED)
        return pan->view.level != shown->view.level || pan->presence != shown->presence ||
               pan->states != shown->states;
    if (pan->serial != shown->serial)
        return true;
    // The cells encoding cannot replace one chunk, and only a chunk's last change is kept.
    Walk walk = {.held_frame = held->frame};
    mirror_visit(mirror, pan->view, held->frame, check_one_step_behind, &walk);
    return walk.too_far_behind;
}

static void add_chunks(const Holding *holding, const FrameHead *head, const Pan *pan,
                       const Mirror *mirror, Message *message) {
    int64_t frame = holding->moment.frame;
    View view = pan->view;
    Walk walk = {.held_frame = frame, .states = pan->states, .message = message};
    if (head->encoding == ENCODING_PACKED) {
        walk.held = head->snapshot ? (Rect){0} : holding->pan.view.positions;
        mirror_visit(mirror, view, head->view ? 0 : frame, add_packed, &walk);
    } else if (head->snapshot) {
        walk.form = FORM_CELLS_WHOLE;
        mirror_visit(mirror, view, 0, add_cells, &walk);
    } else {
        walk.form = FORM_CELLS_BORN;
        mirror_visit(mirror, view, frame, add_cells, &walk);
        buffer_append_text(message_own_text(message), FRAME_DIED_LIST);
        message_add_own(message);
        walk.form = FORM_CELLS_DIED;
        mirror_visit(mirror, view, frame, add_cells, &walk);
    }
}

void update_build(Holding *holding, const Pan *pan, const Pacer *pacer, const Mirror *mirror,
                  const Presence *presence, Message *message) {
    const Moment *now = mirror_moment(mirror, pan->view.level);
    Buffer *text = message_own_text(message);
    FrameHead head = {
        .snapshot = needs_snapshot(holding, pan, mirror),
        .encoding = pan->encoding,
        .generation = now->generation,
        .population = now->population,
        .number = pacer->sent,
        .has_slack = pacer->has_slack,
    };
    head.view = head.snapshot || pan->serial != holding->pan.serial ? &pan->view : NULL;
    frame_text_head(text, &head);
    message_add_own(message);

    add_chunks(holding, &head, pan, mirror, message);

    buffer_append_text(text, FRAME_LIST_END);
    int64_t since = head.snapshot ? 0 : holding->presence_version;
    if (pan->presence && (head.snapshot || since < presence_announced(presence)))
        holding->presence_version = presence_write(presence, since, text);
    buffer_append_text(text, FRAME_END);
    message_add_own(message);

    holding->pan = *pan;
    holding->moment = *now;
}
