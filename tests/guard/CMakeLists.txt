clearway_test(guard SOURCES test_guard.c LIBRARIES test_gantry test_failing_heap)
clearway_test(guard_properties SOURCES test_properties.c LIBRARIES test_gantry)
