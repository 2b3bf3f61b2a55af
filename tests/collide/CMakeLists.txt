# The engine, through the public API alone.
add_library(test_queries STATIC ../support/queries.c)
target_link_libraries(test_queries PUBLIC test_meshes $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)

add_library(test_random_scene STATIC random_scene.c)
target_link_libraries(test_random_scene PUBLIC test_queries clearway_oracle)

add_library(test_failing_heap OBJECT ../support/failing_heap.c)
target_include_directories(test_failing_heap PUBLIC ..)
foreach(function malloc calloc aligned_alloc strdup realloc reallocarray free)
    target_link_options(test_failing_heap INTERFACE LINKER:--wrap=${function})
endforeach()

foreach(name motions geometry worlds moves errors properties batches corners primitives cells arms
             arcs refutation)
    clearway_test(check_${name} SOURCES test_${name}.c BACKENDS
                  LIBRARIES test_random_scene Threads::Threads)
endforeach()

# Not on CUDA, whose statically linked runtime would lose its allocations too.
clearway_test(check_memory SOURCES test_memory.c LIBRARIES test_meshes test_failing_heap)

add_library(test_random_arm STATIC random_arm.c)
target_link_libraries(test_random_arm PUBLIC test_queries clearway_oracle)
foreach(name properties corners batches)
    clearway_test(check_arm_${name} SOURCES test_arm_${name}.c BACKENDS LIBRARIES test_random_arm)
endforeach()
clearway_test(check_tensors SOURCES test_tensors.c BACKENDS LIBRARIES test_random_arm)
clearway_test(link_pairs SOURCES test_link_pairs.c
              LIBRARIES test_queries clearway_oracle test_failing_heap)
clearway_test(check_arm_errors SOURCES test_arm_errors.c LIBRARIES test_queries test_failing_heap)

clearway_test(check_large_batches SOURCES test_large_batches.c BACKENDS
              LIBRARIES test_random_scene test_random_arm)

add_library(test_random_curves STATIC random_curves.c)
target_link_libraries(test_random_curves PUBLIC test_random_scene test_random_arm)
foreach(name curves curve_properties curve_limits curve_batches curve_soak arm_hulls)
    clearway_test(check_${name} SOURCES test_${name}.c BACKENDS LIBRARIES test_random_curves)
endforeach()

if(CLEARWAY_TOOLS)
    clearway_test(check_rest_properties SOURCES test_rest_properties.c BACKENDS
                  LIBRARIES clearway_verify test_random_scene test_random_arm)
endif()
clearway_test(check_rests SOURCES test_rests.c BACKENDS LIBRARIES test_queries)

# A device has another walk for large batches, so these ask their questions in one too.
foreach(name motions geometry worlds properties corners primitives cells arms arm_properties
             arm_corners curves curve_properties curve_limits curve_batches curve_soak arcs
             refutation rests)
    add_test(NAME check_${name}.cuda-large COMMAND test_check_${name} cuda large)
    set_tests_properties(check_${name}.cuda-large PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

# Not through the API: this tests the kernels' bounds themselves.
clearway_test(check_balls SOURCES test_balls.c)

clearway_add_subfolders()
