add_library(test_mapping STATIC mapping.c)
target_link_libraries(test_mapping PUBLIC test_queries)

clearway_test(map_carving SOURCES test_carving.c BACKENDS
              LIBRARIES test_mapping $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)
clearway_test(map_api SOURCES test_api.c BACKENDS LIBRARIES test_mapping Threads::Threads)
clearway_test(map_trust SOURCES test_trust.c BACKENDS LIBRARIES test_mapping)
clearway_test(map_memory SOURCES test_memory.c LIBRARIES test_mapping test_failing_heap)
clearway_test(map_age SOURCES test_age.c BACKENDS LIBRARIES test_mapping)
clearway_test(map_snapshots SOURCES test_snapshots.c LIBRARIES test_mapping)
clearway_test(map_mask SOURCES test_mask.c LIBRARIES test_mapping)
if(CLEARWAY_TOOLS)
    clearway_test(map_file SOURCES test_file.c LIBRARIES test_mapping clearway_io_static)
    clearway_test(map_cabinet SOURCES test_cabinet.c BACKENDS
                  LIBRARIES test_mapping clearway_io_static clearway_planners_static)
endif()
