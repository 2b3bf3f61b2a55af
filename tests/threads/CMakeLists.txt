# .ci/run also builds the target thread_tests with ThreadSanitizer.
clearway_test(threads SOURCES test_threads.c
              LIBRARIES clearway_planners_static test_queries Threads::Threads)
add_custom_target(thread_tests DEPENDS test_threads)

find_package(ompl QUIET)
if(ompl_FOUND)
    clearway_test(threads_ompl SOURCES test_adapter.cpp
                  LIBRARIES test_queries clearway_oracle ${OMPL_LIBRARIES})
    target_include_directories(test_threads_ompl SYSTEM PRIVATE ${OMPL_INCLUDE_DIRS})
else()
    clearway_test(threads_ompl SOURCES ../ompl/missing.c)
endif()
add_dependencies(thread_tests test_threads_ompl)
