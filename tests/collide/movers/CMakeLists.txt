foreach(name cases properties)
    clearway_test(movers_${name} SOURCES test_${name}.c BACKENDS
                  LIBRARIES test_queries clearway_oracle)
endforeach()
clearway_test(movers_memory SOURCES test_memory.c LIBRARIES test_meshes test_failing_heap)
