add_library(test_measure STATIC measure.c)
target_link_libraries(test_measure PUBLIC test_queries clearway_oracle)

clearway_test(constraints SOURCES test_constraints.c LIBRARIES test_measure clearway_planners_static)
clearway_test(tool_moves SOURCES test_moves.c
              LIBRARIES test_measure test_failing_heap clearway_planners_static)
