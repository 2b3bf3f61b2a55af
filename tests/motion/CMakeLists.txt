# Not through the API: this tests the chord bounds themselves.
clearway_test(motion_deviations SOURCES test_deviations.c LIBRARIES test_queries)
