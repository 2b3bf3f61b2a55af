foreach(name cases properties)
    clearway_test(movers_${name} SOURCES test_${name}.c BACKENDS
                  LIBRARIES test_queries clearway_oracle)
endforeach()
