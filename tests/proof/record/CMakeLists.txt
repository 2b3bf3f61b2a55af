clearway_test(proof_record SOURCES test_record.c LIBRARIES test_queries test_failing_heap)
if(NOT CLEARWAY_TOOLS)
    return()
endif()

clearway_test(proof_soak SOURCES test_soak.c scenes.c
              LIBRARIES clearway_verify test_random_arm test_random_scene)

clearway_test(proof_command SOURCES test_command.c)
add_dependencies(test_proof_command clearway_cli)
target_compile_definitions(test_proof_command PRIVATE PROGRAM="$<TARGET_FILE:clearway_cli>"
                           SCENES="${PROJECT_SOURCE_DIR}/examples/scenes")
