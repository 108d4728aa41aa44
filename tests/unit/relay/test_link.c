// Two ends of a link, on a bad wire.
#include "support/test.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/random.h"
#include "link/link.h"
#include "support/wire.h"
#include "system/limits.h"

#include <stdlib.h>

typedef struct End {
    Bus bus;
    Link *link;
    // Record N of each direction is made from N alone, so its reader knows what it must be.
    int64_t put_count, taken_count;
} End;

typedef struct Pair {
    int64_t now_ns;
    Wire *wire;
    End ends[2];
} Pair;

static int64_t read_clock(void *pair) {
    return ((Pair *)pair)->now_ns;
}

static Pair *create_pair(uint64_t seed) {
    Pair *pair = memory_alloc(sizeof *pair);
    pair->now_ns = SECOND_NS;
    Clock clock = {read_clock, read_clock, pair};
    pair->wire = wire_create(clock, seed);
    for (uint64_t i = 0; i < 2; i++) {
        pair->ends[i].bus = wire_bus(pair->wire, i);
        pair->ends[i].link = link_create(&pair->ends[i].bus, clock, 1 - i, 1);
    }
    return pair;
}

static void destroy_pair(Pair *pair) {
    link_destroy(pair->ends[0].link);
    link_destroy(pair->ends[1].link);
    wire_destroy(pair->wire);
    free(pair);
}

// Most are short, some are empty, and a few are longer than a packet.
static Buffer make_bytes(int64_t id) {
    Random random = {(uint64_t)id};
    int64_t longest = id % 100 == 99 ? 100000 : id % 7 == 0 ? 0 : 300;
    Buffer bytes = {0};
    for (int64_t left = random_between(&random, 0, longest); left > 0; left--)
        buffer_append_char(&bytes, (char)random_next(&random));
    return bytes;
}

static void put_next(End *end) {
    int64_t id = end->put_count++;
    Buffer bytes = make_bytes(id);
    size_t half = bytes.length / 2;
    uint64_t mark = link_put(end->link, (Record){(uint32_t)id % 5, id, -id, bytes.data, half});
    if (bytes.length)
        assert_true(link_extend(end->link, mark, bytes.data + half, bytes.length - half));
    buffer_free(&bytes);
}

static void check_next(End *end, Record record) {
    int64_t id = end->taken_count++;
    Buffer bytes = make_bytes(id);
    assert_true(record.kind == id % 5 && record.id == id && record.number == -id);
    assert_int_equal(record.length, bytes.length);
    assert_true(bytes.length == 0 || memcmp(record.bytes, bytes.data, bytes.length) == 0);
    buffer_free(&bytes);
}

static void work(End *end) {
    for (Packet packet = {0}; packet_receive(&end->bus, &packet);) {
        link_take_packet(end->link, &packet);
        for (Record record; link_next(end->link, &record);)
            check_next(end, record);
    }
    link_work(end->link);
}

// It works only at deadlines, so one that is missing shows as a stall.
static void run(Pair *pair, int64_t duration_ns) {
    for (int64_t end_ns = pair->now_ns + duration_ns; pair->now_ns < end_ns;) {
        work(&pair->ends[0]);
        work(&pair->ends[1]);
        int64_t due_ns = number_min(end_ns, wire_deadline_ns(pair->wire));
        for (int i = 0; i < 2; i++)
            if (!link_failure(pair->ends[i].link))
                due_ns = number_min(due_ns, link_deadline_ns(pair->ends[i].link));
        pair->now_ns = number_max(pair->now_ns, due_ns);
    }
}

static void run_until_flushed(Pair *pair) {
    while (!link_is_flushed(pair->ends[0].link) || !link_is_flushed(pair->ends[1].link)) {
        assert_null(link_failure(pair->ends[0].link));
        assert_true(pair->now_ns < 120 * SECOND_NS);
        run(pair, 100 * MILLISECOND_NS);
    }
    assert_int_equal(pair->ends[0].taken_count, pair->ends[1].put_count);
    assert_int_equal(pair->ends[1].taken_count, pair->ends[0].put_count);
}

TEST(each_record_arrives_once_and_in_order_whatever_is_lost_repeated_or_overtaken) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        Random random = {seed};
        Pair *pair = create_pair(seed << 32);
        *wire_faults(pair->wire) =
            (WireFaults){.loss_percent = (int)random_between(&random, 0, 30),
                         .repeat_percent = (int)random_between(&random, 0, 30),
                         .max_delay_ns = random_between(&random, 0, 50) * MILLISECOND_NS};
        for (int i = 0; i < 1000; i++) {
            put_next(&pair->ends[random_between(&random, 0, 1)]);
            run(pair, random_between(&random, 0, 2) * 5 * MILLISECOND_NS);
        }
        run_until_flushed(pair);
        destroy_pair(pair);
    }
}

TEST(an_end_that_takes_nothing_is_sent_no_more_than_four_mebibytes) {
    Pair *pair = create_pair(1);
    wire_faults(pair->wire)->is_paused[1] = true;
    for (int i = 0; i < 20000; i++)
        put_next(&pair->ends[0]);
    run(pair, SECOND_NS);
    assert_in_range(wire_sent_bytes(pair->wire, 0), 4 * MIB, 4 * MIB + 100 * KIB);
    wire_faults(pair->wire)->is_paused[1] = false;
    run_until_flushed(pair);
    assert_true(wire_sent_bytes(pair->wire, 0) > 8 * MIB);
    destroy_pair(pair);
}

TEST(the_last_packet_is_sent_again_soon_although_nothing_follows_it) {
    Pair *pair = create_pair(1);
    wire_faults(pair->wire)->is_cut_off[1] = true;
    put_next(&pair->ends[0]);
    run(pair, 1);
    wire_faults(pair->wire)->is_cut_off[1] = false;
    run(pair, 100 * MILLISECOND_NS);
    assert_int_equal(pair->ends[1].taken_count, 1);
    destroy_pair(pair);
}

TEST(an_idle_link_lasts_and_a_cut_one_fails_after_five_seconds) {
    Pair *pair = create_pair(1);
    const Link *link = pair->ends[0].link;
    run(pair, 60 * SECOND_NS);
    wire_faults(pair->wire)->is_cut_off[1] = true;
    assert_true(link_is_lively(link));
    run(pair, 4 * SECOND_NS);
    assert_false(link_is_lively(link));
    assert_null(link_failure(link));
    run(pair, SECOND_NS);
    assert_non_null(link_failure(link));
    destroy_pair(pair);
}

TEST(a_record_that_has_begun_to_leave_or_is_not_the_last_cannot_grow) {
    Pair *pair = create_pair(1);
    Link *link = pair->ends[0].link;
    uint64_t first = link_put(link, (Record){0});
    uint64_t second = link_put(link, (Record){0});
    assert_false(link_extend(link, first, "x", 1));
    assert_true(link_extend(link, second, "x", 1));
    link_work(link);
    assert_false(link_extend(link, second, "x", 1));
    destroy_pair(pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            each_record_arrives_once_and_in_order_whatever_is_lost_repeated_or_overtaken),
        cmocka_unit_test(an_end_that_takes_nothing_is_sent_no_more_than_four_mebibytes),
        cmocka_unit_test(the_last_packet_is_sent_again_soon_although_nothing_follows_it),
        cmocka_unit_test(an_idle_link_lasts_and_a_cut_one_fails_after_five_seconds),
        cmocka_unit_test(a_record_that_has_begun_to_leave_or_is_not_the_last_cannot_grow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
