// Random requests for a board and its model. They crowd around the origin, where four chunks meet,
// so that they often write over each other.
#include "base/memory.h"
#include "model.h"

#include <inttypes.h>

#define REACH 14

static const char *const RULES[] = {
    "B3/S23",       "B36/S23", "B3/S23:T40,36",   "B3/S23:P30,30", "B38/S23",      "B3/S23:T24,24",
    "B3-k/S23-a4i", "23/3/4",  "345/2/9:K30*,30", "B2/S34H",       "B013/S2V:S30",
};

static int between(Random *random, int low, int high) {
    return (int)random_between(random, low, high);
}

static void add_point(Buffer *text, Random *random) {
    int x = between(random, -REACH, REACH);
    buffer_printf(text, ",'x':%d,'y':%d", x, between(random, -REACH, REACH));
}

static void add_area(Buffer *text, Random *random, int low, int high) {
    add_point(text, random);
    int w = between(random, low, high);
    buffer_printf(text, ",'w':%d,'h':%d", w, between(random, low, high));
}

static void add_cluster(Buffer *text, Random *random, const char *name) {
    int left = between(random, -REACH, REACH);
    int top = between(random, -REACH, REACH);
    buffer_printf(text, ",'%s':[", name);
    for (int i = between(random, 1, 12); i > 0; i--) {
        int x = left + between(random, 0, 3);
        buffer_printf(text, "[%d,%d]%s", x, top + between(random, 0, 3), i > 1 ? "," : "]");
    }
}

static void write_edit(Buffer *text, Random *random) {
    int dice = between(random, 0, 23);
    if (dice < 3) {
        buffer_append_text(text, "toggle");
        add_point(text, random);
    } else if (dice < 8) {
        buffer_append_text(text, "set");
        add_cluster(text, random, "alive");
        add_cluster(text, random, "dead");
    } else if (dice < 10) {
        buffer_append_text(text, "paste,'pattern':'" GLIDER "'");
        add_point(text, random);
    } else if (dice < 11) {
        buffer_append_text(text, "erase");
        add_area(text, random, 1, 20);
    } else if (dice < 12) {
        buffer_append_text(text, "fill,'density':100");
        add_area(text, random, 1, 5);
    } else if (dice < 14) {
        int dx = between(random, -9, 9);
        buffer_printf(text, "move,'dx':%d,'dy':%d", dx, between(random, -9, 9));
        add_area(text, random, 1, 20);
    } else {
        buffer_append_text(text, dice < 19 ? "undo" : "redo");
    }
}

// Usually recent, so that history grows long; sometimes any, or just outside.
static int64_t pick_moment(Random *random, int64_t first, int64_t last) {
    int64_t low = between(random, 0, 3) ? number_max(first, last - 20) : first;
    return number_max(random_between(random, low - 1, last + 1), 0);
}

static void add_flag(Buffer *text, Random *random, const char *name, int one_in) {
    if (between(random, 1, one_in) == 1)
        buffer_printf(text, ",'%s':true", name);
}

static void add_seq(Buffer *text, Random *random, const char *name, ModelFacts facts) {
    int64_t seq = number_max(pick_moment(random, facts.first_seq, facts.seq), 1);
    buffer_printf(text, strcmp(name, "seqs") == 0 ? ",'%s':[%" PRId64 "]" : ",'%s':%" PRId64, name,
                  seq);
}

static void add_moment(Buffer *text, Random *random, ModelFacts facts) {
    if (between(random, 0, 1))
        add_seq(text, random, "seq", facts);
    else
        buffer_printf(text, ",'generation':%" PRId64,
                      pick_moment(random, facts.first_generation, facts.generation));
}

static void write_revert(Buffer *text, Random *random, ModelFacts facts) {
    int dice = between(random, 0, 9);
    int first = between(random, 1, MODEL_PLAYERS);
    buffer_append_text(text, "revert");
    if (dice < 7)
        buffer_printf(text, ",'players':[%d,%d]", first, between(random, 2, 3 * MODEL_PLAYERS));
    if (dice < 5)
        add_seq(text, random, "since", facts);
    if (dice > 3 && dice != 5)
        add_seq(text, random, "seqs", facts);
    add_flag(text, random, "live", 2);
    add_flag(text, random, "preview", 5);
}

// Returns who sends it.
static Who write_change(Buffer *text, Random *random, ModelFacts facts) {
    const char *rule = RULES[random_next(random) % ARRAY_LENGTH(RULES)];
    int dice = between(random, 0, 99);
    if (dice < 32) {
        buffer_printf(text, "step,'generations':%d", between(random, 1, 6));
    } else if (dice < 52) {
        buffer_append_text(text, dice < 45 ? "retract" : "reinstate");
        if (dice % 3 == 0)
            add_seq(text, random, "seq", facts);
        return ANN;
    } else if (dice < 58) {
        buffer_printf(text, "rule,'rule':'%s'", rule);
    } else if (dice < 62) {
        buffer_append_text(text, "crop,'x':-12,'y':-12,'w':24,'h':24");
    } else if (dice < 76) {
        buffer_append_text(text, dice < 65 ? "peek" : "rewind");
        add_moment(text, random, facts);
        add_flag(text, random, "preview", 6);
    } else if (dice < 89) {
        write_revert(text, random, facts);
    } else if (dice < 92) {
        buffer_printf(text, "save,'name':'save %d'", between(random, 1, 3));
    } else if (dice < 98) {
        buffer_printf(text, "restore,'name':'%s'", facts.save ? facts.save : "none");
    } else if (dice < 99) {
        buffer_printf(text, "clear,'rule':'%s'", rule);
    } else {
        buffer_printf(text, "load,'pattern':'#CXRLE Pos=0,0 Gen=%d\\nx = 3, y = 3\\n" GLIDER "'",
                      MODEL_LOADED_GENERATION);
    }
    return ADMIN;
}

Command *model_send_random(const Model *model, Harness *harness, Random *random, bool is_edit) {
    Buffer text = {0};
    Who who = ADMIN;
    ModelFacts facts = model_facts(model, random);
    if (is_edit) {
        // One is busier than the rest, so that their undo stack gets deep.
        who =
            between(random, 0, 1) ? ANN : (Who){between(random, 1, MODEL_PLAYERS), ROLE_EDITOR, 0};
        write_edit(&text, random);
    } else {
        who = write_change(&text, random, facts);
    }
    if (facts.wall && who.role < ROLE_OWNER)
        who.role = ROLE_OWNER;
    Command *command = harness_send(harness, who, "%s", text.data);
    buffer_free(&text);
    return command;
}

Command *model_send_boundaries(const Model *model, Harness *harness, Random *random) {
    Buffer text = {0};
    int dice = between(random, 0, 9);
    int64_t wall = model_facts(model, random).wall;
    if (dice < 2) {
        int left = between(random, 4, 2 * REACH);
        buffer_printf(&text, "arena,'x':%d,'y':%d,'w':30,'h':30", -left,
                      -between(random, 4, 2 * REACH));
    } else if (dice < 4) {
        buffer_append_text(&text, "arena");
    } else if (dice < 7 && wall) {
        buffer_printf(&text, "unlock,'lock':%" PRId64, wall);
    } else {
        buffer_append_text(&text, "lock,'wall':true");
        add_area(&text, random, 1, 16);
    }
    Command *command = harness_send(harness, ADMIN, "%s", text.data);
    buffer_free(&text);
    return command;
}
