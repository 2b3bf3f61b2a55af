clearway_test(icp SOURCES test_icp.c scenes.c BACKENDS
              LIBRARIES $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)
clearway_test(tracker SOURCES test_tracker.c scenes.c BACKENDS)
clearway_test(tracked_maps SOURCES test_maps.c scenes.c BACKENDS)
clearway_test(track_memory SOURCES test_memory.c scenes.c LIBRARIES test_failing_heap)
if(CLEARWAY_TOOLS)
    clearway_test(data_tracker SOURCES test_recorded.c sequence.c BACKENDS
                  LIBRARIES clearway_io_static)
endif()
