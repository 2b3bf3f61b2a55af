add_library(test_gantry STATIC gantry.c)
target_link_libraries(test_gantry PUBLIC test_queries clearway_oracle)

clearway_test(guess SOURCES test_guess.c BACKENDS LIBRARIES test_gantry test_crane)
clearway_test(guess_errors SOURCES test_errors.c
              LIBRARIES test_gantry test_failing_heap clearway_planners_static)
