# Not through the API: this tests the chord bounds themselves.
clearway_test(motion_deviations SOURCES test_deviations.c LIBRARIES test_queries)
clearway_test(motion_rigid_deviations SOURCES test_rigid_deviations.c LIBRARIES test_queries)
clearway_test(motion_bulges SOURCES test_bulges.c LIBRARIES clearway_oracle)
