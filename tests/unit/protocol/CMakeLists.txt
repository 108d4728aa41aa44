lifeboard_test(test_packed SOURCES ../../support/unpack.c USES protocol)
lifeboard_test(test_request USES protocol)
