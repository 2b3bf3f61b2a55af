# The Python package. pip builds it through pyproject.toml, and scripts/test-python in place.
if(NOT CLEARWAY_TOOLS)
    message(FATAL_ERROR "CLEARWAY_PYTHON needs CLEARWAY_TOOLS")
endif()
find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
    message(FATAL_ERROR "Python 3.10 or later and its headers are missing. On Debian or Ubuntu:\n"
                        "  sudo apt-get install python3-dev")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
nanobind_add_module(clearway_python NB_SUPPRESS_WARNINGS NOSTRIP ${sources})
target_compile_options(nanobind-static PRIVATE -w)
target_compile_options(clearway_python PRIVATE -std=gnu++17) # GCC's default, but not clang-tidy's
target_link_libraries(clearway_python PRIVATE clearway clearway_io clearway_planners clearway_verify)
target_link_libraries(clearway_python PRIVATE clearway_cli_parts) # for the viewer
set(package ${CMAKE_CURRENT_BINARY_DIR}/clearway)
set_target_properties(clearway_python PROPERTIES OUTPUT_NAME _core
                                                 LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
    include(Wheel.cmake)
    return()
endif()

# Links to the sources stand beside the module, so PYTHONPATH=BUILD/python has the whole package.
file(MAKE_DIRECTORY ${package})
file(GLOB names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/clearway clearway/*)
foreach(name ${names})
    if(NOT name STREQUAL "__pycache__")
        file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/clearway/${name} ${package}/${name} SYMBOLIC)
    endif()
endforeach()

if(CLEARWAY_TESTS AND NOT CLEARWAY_SANITIZE)
    add_test(NAME python WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
             COMMAND ${Python_EXECUTABLE} -m pytest)
    set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR})
endif()
