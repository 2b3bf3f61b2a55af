foreach(topic commands margins properties work)
    clearway_test(guard_${topic} SOURCES test_${topic}.c LIBRARIES test_gantry)
endforeach()
clearway_test(guard_worlds SOURCES test_worlds.c LIBRARIES test_gantry test_failing_heap)
