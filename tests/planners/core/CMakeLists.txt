clearway_test(planner_space SOURCES test_space.c LIBRARIES clearway_planners_static)
target_include_directories(test_planner_space PRIVATE ${PROJECT_SOURCE_DIR})

clearway_test(prover SOURCES test_prover.c LIBRARIES clearway_planners_static test_queries)
target_include_directories(test_prover PRIVATE ${PROJECT_SOURCE_DIR})

clearway_test(plan SOURCES test_plan.c ../crossing.c
              LIBRARIES clearway_planners_static clearway_oracle test_meshes)
target_link_options(test_plan PRIVATE LINKER:--wrap=cw_check_motion)

clearway_test(planner_arms SOURCES test_arms.c LIBRARIES test_crane clearway_planners_static)
clearway_test(planner_clearance SOURCES test_clearance.c
              LIBRARIES clearway_planners_static test_queries)
clearway_test(planner_guessed SOURCES test_guessed.c BACKENDS
              LIBRARIES test_gantry test_random_arm clearway_planners_static)
clearway_test(planner_batch SOURCES test_batch.c BACKENDS
              LIBRARIES test_gantry clearway_planners_static Threads::Threads)

clearway_test(plugin SOURCES test_plugin.c ../crossing.c
              LIBRARIES clearway_planners clearway_oracle test_meshes)
target_compile_definitions(test_plugin PRIVATE PLUGINS="${CMAKE_CURRENT_BINARY_DIR}")

# test_plugin_module(NAME SOURCE [DEFINITION]) makes NAME.so in this folder of the build.
function(test_plugin_module name source)
    add_library(plugin_${name} MODULE ${source})
    set_target_properties(plugin_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                          LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_compile_definitions(plugin_${name} PRIVATE ${ARGN})
    target_link_libraries(plugin_${name} PRIVATE clearway_planners m)
    add_dependencies(test_plugin plugin_${name})
endfunction()

test_plugin_module(walk ${PROJECT_SOURCE_DIR}/examples/12_plugin/walk.c)
test_plugin_module(faulty faulty_plugin.c)
test_plugin_module(newer faulty_plugin.c VERSION=999)
test_plugin_module(no_entry faulty_plugin.c ENTRY=misnamed_entry)
test_plugin_module(bad_default faulty_plugin.c DEFAULT_FAULT=99)
