if(NOT CLEARWAY_TOOLS)
    return()
endif()

foreach(name mutations motion curves containment)
    clearway_test(verify_${name} SOURCES test_${name}.c proofs.c
                  LIBRARIES clearway_verify test_queries)
endforeach()
