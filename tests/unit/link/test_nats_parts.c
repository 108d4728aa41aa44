// The parts of the bus over NATS that need no connection.
#include "support/test.h"

#include "base/memory.h"
#include "link/claim.h"
#include "link/packet_queue.h"
#include "system/limits.h"

TEST(a_server_beats_one_that_starts_even_by_a_slow_clock_and_else_the_elder_wins) {
    const Claim best_first[] = {
        {true, 20, 5}, {true, 20, 6}, {true, 30, 1}, {false, 10, 4}, {false, 11, 2},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(best_first); i++)
        for (size_t j = 0; j < ARRAY_LENGTH(best_first); j++)
            assert_int_equal(claim_beats(best_first[i], best_first[j]), i < j);
}

TEST(a_claim_survives_as_text_and_no_other_text_is_one) {
    char text[CLAIM_TEXT_SIZE];
    Claim claim;
    claim_format((Claim){true, UINT64_MAX - 1, UINT64_MAX}, text);
    assert_true(claim_parse(text, strlen(text), &claim));
    assert_true(claim.is_serving && claim.started_ms == UINT64_MAX - 1 && claim.id == UINT64_MAX);

    const char *const others[] = {"", "hello", "serving", "serving 1", "serving -1 2", "idle 1 2"};
    for (size_t i = 0; i < ARRAY_LENGTH(others); i++)
        assert_false(claim_parse(others[i], strlen(others[i]), &claim));
}

static void push_large(PacketQueue *queue, uint64_t address) {
    Buffer packet = {0};
    buffer_extend(&packet, MIB);
    packet_queue_push(queue, address, packet);
}

TEST(a_full_queue_drops_the_newest_packets_until_it_has_room_again) {
    const uint64_t offered = 200;
    PacketQueue queue = {0};
    for (uint64_t i = 0; i < offered; i++)
        push_large(&queue, i);

    uint64_t kept = 0;
    uint64_t address;
    for (Buffer packet; packet_queue_pop(&queue, &address, &packet); buffer_free(&packet))
        assert_int_equal(address, kept++);
    assert_in_range(kept, 1, offered - 1);

    push_large(&queue, 0);
    assert_non_null(queue.first);
    packet_queue_clear(&queue);
    assert_int_equal(queue.bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_server_beats_one_that_starts_even_by_a_slow_clock_and_else_the_elder_wins),
        cmocka_unit_test(a_claim_survives_as_text_and_no_other_text_is_one),
        cmocka_unit_test(a_full_queue_drops_the_newest_packets_until_it_has_room_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
