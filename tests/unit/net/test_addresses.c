// IP ranges, X-Forwarded-For and URLs.
#include "support/test.h"

#include "base/memory.h"
#include "net/ip.h"
#include "net/url.h"

static IpRange range(const char *text) {
    IpRange result;
    Error error;
    assert_true(ip_parse_range(text, &result, &error));
    return result;
}

static bool holds(const char *range_text, const char *address) {
    IpRange parsed = range(range_text);
    return ip_in_ranges(range(address).first, &parsed, 1);
}

TEST(a_range_ends_where_its_prefix_says) {
    assert_true(holds("172.16.0.0/12", "172.31.255.255"));
    assert_false(holds("172.16.0.0/12", "172.32.0.0"));
    assert_true(holds("192.0.2.1", "::ffff:192.0.2.1"));
    assert_false(holds("192.0.2.1", "192.0.2.0"));
    assert_true(holds("fc00::/7", "fd12::1"));
    assert_false(holds("fc00::/7", "fe00::"));
    assert_true(holds("0.0.0.0/0", "203.0.113.9"));
    assert_false(holds("0.0.0.0/0", "2001:db8::1"));
    assert_true(ip_is_loopback(range("127.9.9.9").first));
    assert_false(ip_is_loopback(range("::").first));
}

TEST(a_misspelt_range_is_refused) {
    static const char *const wrong[] = {
        "", "proxy", "10.0.0", "10.0.0.0/", "10.0.0.0/33", "10.0.0.0/-1", "10.0.0.0/8x", "::/129"};
    IpRange parsed;
    Error error;
    for (size_t i = 0; i < ARRAY_LENGTH(wrong); i++)
        if (ip_parse_range(wrong[i], &parsed, &error))
            fail_msg("%s was accepted", wrong[i]);
}

TEST(only_trusted_proxies_are_believed) {
    static const char *const cases[][3] = {
        // The peer, the header, and the client.
        {"192.0.2.9", "198.51.100.1", "192.0.2.9"},
        {"10.0.0.1", "", "10.0.0.1"},
        {"10.0.0.1", "198.51.100.1", "198.51.100.1"},
        {"10.0.0.1", "203.0.113.66, 198.51.100.1", "198.51.100.1"},
        {"10.0.0.1", "203.0.113.66,198.51.100.1 , 10.0.0.2", "198.51.100.1"},
        {"10.0.0.1", "10.0.0.3, 10.0.0.2", "10.0.0.3"},
        {"10.0.0.1", "198.51.100.1, unknown", "10.0.0.1"},
        {"10.0.0.1", "198.51.100.1,", "10.0.0.1"},
        {"10.0.0.1", "198.51.100.1:4711", "198.51.100.1"},
        {"10.0.0.1", "[2001:db8::1]:4711", "2001:db8::1"},
        {"10.0.0.1", "junk, 2001:db8::1", "2001:db8::1"},
    };
    IpRange proxies = range("10.0.0.0/8");
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        char client[ADDRESS_TEXT_SIZE];
        address_format(ip_follow_proxies(range(cases[i][0]).first, cases[i][1], &proxies, 1),
                       client);
        assert_string_equal(client, cases[i][2]);
    }
}

TEST(a_url_comes_down_to_that_of_the_page) {
    static const char *const cases[][2] = {
        {"http://127.0.0.1:8080", "http://127.0.0.1:8080/"},
        {"HTTPS://Example.ORG:443/Life", "https://example.org/Life/"},
        {"http://example.org/life/?a=b#token=x", "http://example.org/life/"},
        {"wss://example.org/life/ws", "https://example.org/life/"},
        {"http://example.org/ws", "http://example.org/ws/"},
        {"ws://[::1]:81/ws", "http://[::1]:81/"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        Url url;
        Error error;
        Buffer text = {0};
        assert_true(url_parse(cases[i][0], &url, &error));
        url_append(&text, &url);
        assert_string_equal(text.data, cases[i][1]);
        buffer_free(&text);
    }
}

TEST(a_misspelt_url_is_refused_without_quoting_its_token) {
    static const char *const wrong[] = {"null",
                                        "example.org",
                                        "ftp://a/",
                                        "http://",
                                        "http://a:0",
                                        "http://a:65536",
                                        "http://a:",
                                        "http://[::1",
                                        "http://a@b/",
                                        "http://a/b\r\nc",
                                        "http://a b/#token=secret"};
    for (size_t i = 0; i < ARRAY_LENGTH(wrong); i++) {
        Url url;
        Error error;
        if (url_parse(wrong[i], &url, &error))
            fail_msg("%s was accepted", wrong[i]);
        assert_null(strstr(error.message, "secret"));
    }
}

TEST(a_link_escapes_its_token) {
    Url url = url_make(false, "[::1]", 80);
    Buffer link = {0};
    url_append_link(&link, &url, "a b&é");
    assert_string_equal(link.data, "http://[::1]/#token=a%20b%26%C3%A9");
    buffer_free(&link);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_ends_where_its_prefix_says),
        cmocka_unit_test(a_misspelt_range_is_refused),
        cmocka_unit_test(only_trusted_proxies_are_believed),
        cmocka_unit_test(a_url_comes_down_to_that_of_the_page),
        cmocka_unit_test(a_misspelt_url_is_refused_without_quoting_its_token),
        cmocka_unit_test(a_link_escapes_its_token),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
