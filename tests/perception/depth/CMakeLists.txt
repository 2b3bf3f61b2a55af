clearway_test(depth_stages SOURCES test_stages.c BACKENDS)

if(CLEARWAY_WITH_CUDA)
    add_executable(test_depth_device test_device.c)
    target_link_libraries(test_depth_device PRIVATE test_support CUDA::cudart_static)
    add_test(NAME depth_device.cuda COMMAND test_depth_device cuda)
    set_tests_properties(depth_device.cuda PROPERTIES SKIP_RETURN_CODE 77)
endif()
