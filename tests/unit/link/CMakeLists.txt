lifeboard_test(test_nats_parts USES link)
