# Harnesses for the parsers. Every build runs them over their seeds; scripts/fuzz gives them to
# libFuzzer. They work in the folder `stage`, where the seeds lie.
if(NOT CLEARWAY_TOOLS)
    return()
endif()

file(GLOB seeds CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/seeds seeds/*)
foreach(seed ${seeds})
    configure_file(seeds/${seed} stage/${seed} COPYONLY)
endforeach()

pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
set(parsers arm attach bench/config clouds constraints files map/mask map/options names options
            plan/goals plan/planners report rest robots setup tracking view/carry)
list(TRANSFORM parsers REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/cli/\\0.c")
add_library(fuzz_harnesses STATIC command_line.c harnesses.c scenery.c ${parsers})
target_link_libraries(fuzz_harnesses PUBLIC clearway_verify clearway_io_static
                                            clearway_planners_static PkgConfig::JANSSON
                                            PkgConfig::ZLIB)

clearway_test(fuzz_seeds SOURCES test_seeds.c ../io/mesh/samples.c
              LIBRARIES fuzz_harnesses PkgConfig::LIBPNG PkgConfig::LZF)
target_compile_definitions(test_fuzz_seeds PRIVATE STAGE="${CMAKE_CURRENT_BINARY_DIR}/stage")

if(CLEARWAY_SANITIZE MATCHES "fuzzer")
    add_executable(fuzzer fuzzer.c)
    target_link_libraries(fuzzer PRIVATE fuzz_harnesses)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
