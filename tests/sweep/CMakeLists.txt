pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmp)

clearway_test(cert_exact SOURCES test_exact.c oracle.c cases.c LIBRARIES PkgConfig::GMP BACKENDS)
clearway_test(cert_api SOURCES test_api.c cases.c BACKENDS)

if(CLEARWAY_WITH_CUDA)
    add_executable(test_cert_device test_device.c cases.c)
    target_link_libraries(test_cert_device PRIVATE test_support CUDA::cudart_static)
    foreach(call Malloc MemcpyAsync MemsetAsync LaunchKernel StreamSynchronize Free)
        target_link_options(test_cert_device PRIVATE LINKER:--wrap=cuda${call})
    endforeach()
    add_test(NAME cert_device.cuda COMMAND test_cert_device cuda)
    set_tests_properties(cert_device.cuda PROPERTIES SKIP_RETURN_CODE 77)
endif()
