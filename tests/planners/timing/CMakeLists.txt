clearway_test(timing SOURCES test_timing.c follow.c LIBRARIES test_crane clearway_planners_static)
target_include_directories(test_timing PRIVATE ${PROJECT_SOURCE_DIR})
