# The manual's snippets and links, and the examples in Python. .ci/check-install runs those in C.
if(NOT CLEARWAY_PYTHON OR CLEARWAY_SANITIZE)
    return()
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
add_test(NAME manual WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND ${Python_EXECUTABLE} -m pytest tests/manual)
set(changes PYTHONPATH=set:${PROJECT_BINARY_DIR}/python CC=set:${CMAKE_C_COMPILER}
            PATH=path_list_prepend:$<TARGET_FILE_DIR:clearway_cli>)
set_tests_properties(manual PROPERTIES ENVIRONMENT_MODIFICATION "${changes}")
