# Languages and flags. No flag here may change how floating point rounds, beyond fusing a multiply
# with an add, which the error bounds allow for.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
if(CLEARWAY_TOOLS OR CLEARWAY_BENCHMARKS OR (CLEARWAY_TESTS AND NOT CMAKE_CROSSCOMPILING))
    enable_language(CXX)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
foreach(language C CXX CUDA)
    set(CMAKE_${language}_VISIBILITY_PRESET hidden)
endforeach()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

add_compile_definitions(_GNU_SOURCE)
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wshadow;-fno-math-errno>"
                    "$<$<COMPILE_LANGUAGE:C>:-Wpedantic;-Wstrict-prototypes;-Wvla>")
if(CLEARWAY_WERROR)
    add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Werror>"
                        "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
endif()
if(CLEARWAY_SANITIZE)
    # A report needs only line numbers, which compile much faster than full debug information.
    add_compile_options(
        "$<$<COMPILE_LANGUAGE:C,CXX>:-fsanitize=${CLEARWAY_SANITIZE};-fno-sanitize-recover=all>"
        "$<$<AND:$<COMPILE_LANGUAGE:C,CXX>,$<NOT:$<CONFIG:Debug,RelWithDebInfo>>>:-g1>")
    add_link_options(-fsanitize=${CLEARWAY_SANITIZE})
    add_compile_definitions(CW_SANITIZED) # Clang, unlike GCC, has no macro that says so
endif()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(CLEARWAY_SIMD_OPTIONS -mavx2 -mfma -ffp-contract=fast)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    set(CLEARWAY_SIMD_OPTIONS -ffp-contract=fast)
endif()
if(CLEARWAY_SIMD_OPTIONS)
    add_compile_definitions(CW_WITH_SIMD)
endif()

if(CLEARWAY_CUDA)
    include(CheckLanguage)
    check_language(CUDA)
    if(CMAKE_CUDA_COMPILER)
        if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
            include(${CMAKE_CURRENT_LIST_DIR}/CudaArchitectures.cmake)
            clearway_cuda_architectures(CMAKE_CUDA_ARCHITECTURES)
        endif()
        enable_language(CUDA)
        find_package(CUDAToolkit REQUIRED)
        set(CLEARWAY_WITH_CUDA ON)
        add_compile_definitions(CW_WITH_CUDA)
    else()
        message(STATUS "nvcc was not found: building Clearway for the CPU alone")
    endif()
endif()
