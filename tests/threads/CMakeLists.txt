# .ci/run also builds the target thread_tests with ThreadSanitizer.
clearway_test(threads SOURCES test_threads.c
              LIBRARIES clearway_planners_static test_queries Threads::Threads)

add_library(unloadable MODULE unloadable.c ${PROJECT_SOURCE_DIR}/src/base/parallel.c)
target_include_directories(unloadable PRIVATE ${PROJECT_SOURCE_DIR}/include
                                              ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(unloadable PRIVATE m Threads::Threads)
clearway_test(threads_workers SOURCES test_workers.c LIBRARIES ${CMAKE_DL_LIBS} Threads::Threads)
target_compile_definitions(test_threads_workers PRIVATE MODULE="$<TARGET_FILE:unloadable>")
add_dependencies(test_threads_workers unloadable)

add_custom_target(thread_tests DEPENDS test_threads test_threads_workers)

find_package(ompl QUIET)
if(ompl_FOUND)
    clearway_test(threads_ompl SOURCES test_adapter.cpp
                  LIBRARIES test_queries clearway_oracle ${OMPL_LIBRARIES})
    target_include_directories(test_threads_ompl SYSTEM PRIVATE ${OMPL_INCLUDE_DIRS})
else()
    clearway_test(threads_ompl SOURCES ../ompl/missing.c)
endif()
add_dependencies(thread_tests test_threads_ompl)
