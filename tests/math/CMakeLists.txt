if(CLEARWAY_SIMD_OPTIONS)
    clearway_test(lanes SOURCES test_lanes.c lane_calls.c LIBRARIES test_queries)
    set_source_files_properties(lane_calls.c PROPERTIES COMPILE_OPTIONS "${CLEARWAY_SIMD_OPTIONS}")
endif()
