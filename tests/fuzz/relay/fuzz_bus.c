// Garbles the packets between a server and a relay, in a scene that has every kind of record.
//
// The input is a list of patches: two bytes for a place in all the traffic, one for a length, and
// that many to write there. A length of 0 cuts the packet short. Whatever either end takes, it must
// go on working, and get a new link afterwards.
#include "support/rig.h"
#include "system/limits.h"

#include <assert.h>
#include <string.h>

enum {
    PATCH_HEADER_BYTES = 3,
    MAX_PATCH_BYTES = 8,
    TRAFFIC_BYTES = 16384, // which the scene's is just under
};

typedef struct Garbler {
    const uint8_t *patches, *end;
    size_t passed_bytes;
} Garbler;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void garble(void *context, Buffer *packet) {
    Garbler *garbler = context;
    size_t start = garbler->passed_bytes;
    garbler->passed_bytes += packet->length;
    for (const uint8_t *at = garbler->patches; garbler->end - at >= PATCH_HEADER_BYTES;) {
        size_t place = (size_t)(at[0] | at[1] << 8) % TRAFFIC_BYTES;
        size_t length = at[2] % (MAX_PATCH_BYTES + 1);
        at += PATCH_HEADER_BYTES;
        if (length == 0 && place >= start && place - start < packet->length)
            buffer_truncate(packet, place - start);
        for (; length > 0 && at < garbler->end; length--, place++, at++)
            if (place >= start && place - start < packet->length)
                packet->data[place - start] = (char)*at;
    }
}

static void let_frames_pass(Rig *rig) {
    rig_run(rig, 2 * FRAME_INTERVAL_NS);
}

// The relay's link is lost, and it asks for another.
static void renew_link(Rig *rig) {
    wire_faults(rig->wire)->is_cut_off[1] = true;
    rig_run(rig, 0);
    rig->now_ns += LINK_SILENCE_NS;
    rig_run(rig, 0);
    wire_faults(rig->wire)->is_cut_off[1] = false;
}

// A garbled text is passed on as it is, so nobody reads what they are sent.
static Client *join(Rig *rig) {
    rig->ignores_messages = true;
    rig->entrance = gateway_is_reachable(rig->relays[0].gateway) ? NULL : rig->gateway;
    Client *client = rig_guest(rig);
    rig->ignores_messages = false;
    rig->entrance = NULL;
    return client;
}

static void play_scene(Rig *rig, Buffer answers[2]) {
    Client *near = join(rig);
    Client *far = join(rig);
    client_send(near, "'type':'pan','x':0,'y':0,'w':64,'h':64");
    client_send(far, "'type':'pan','x':0,'y':0,'w':64,'h':64,'encoding':'packed','level':1,"
                     "'presence':true,'paced':true");
    client_post(near, "'type':'paste','pattern':'3o!','x':1,'y':1");
    let_frames_pass(rig);
    client_post(far, "'type':'toggle','x':9,'y':9");
    client_post(far, "'type':'drawn','frame':1");
    client_send(far, "'type':'chat','text':'hi'");
    client_post(near, "'type':'clear'");
    rig_query(rig, (Query){.kind = QUERY_PICTURE, .area = {0, 0, 9, 9}, .size = 16}, NULL,
              &answers[0]);
    rig_query(rig, (Query){.kind = QUERY_PATTERN}, "wrong", &answers[1]);
    let_frames_pass(rig);
    client_disconnect(near);
    gateway_shut_down(rig->relays[0].gateway);
    let_frames_pass(rig);
    client_disconnect(far);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RigConfig config = rig_defaults();
    config.board.max_memory_bytes = MIB; // so that no input is slow merely by being large
    config.relay_count = 1;
    Rig *rig = rig_create(config);
    renew_link(rig);
    Garbler garbler = {data, data + size, 0};
    *wire_faults(rig->wire) = (WireFaults){.garble = garble, .garbler = &garbler};
    rig_run(rig, 250 * MILLISECOND_NS);
    Buffer answers[2] = {0};
    play_scene(rig, answers);
    assert(size > 0 || (garbler.passed_bytes <= TRAFFIC_BYTES && answers[0].length > 0));

    *wire_faults(rig->wire) = (WireFaults){0};
    renew_link(rig);
    rig_run(rig, 300 * MILLISECOND_NS);
    assert(gateway_is_reachable(rig->relays[0].gateway) && origin_count_relays(rig->origin) == 1);
    rig->entrance = rig->gateway;
    const char *outcome = outcome_of(client_ask(rig_guest(rig), "'type':'sync'"));
    assert(strcmp(outcome, "ack") == 0);
    rig_destroy(rig);
    buffer_free(&answers[0]);
    buffer_free(&answers[1]);
    return 0;
}
