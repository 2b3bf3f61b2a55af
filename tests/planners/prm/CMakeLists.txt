foreach(name prm roadmap_file)
    clearway_test(${name} SOURCES test_${name}.c gate.c
                  LIBRARIES clearway_planners_static clearway_oracle test_queries test_failing_heap)
endforeach()
