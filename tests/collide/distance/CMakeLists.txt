clearway_test(distance_properties SOURCES test_properties.c BACKENDS
              LIBRARIES test_random_arm test_random_scene)
clearway_test(distance_cases SOURCES test_cases.c LIBRARIES test_queries test_failing_heap)
