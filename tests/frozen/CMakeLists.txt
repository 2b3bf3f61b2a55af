# Programs and stored files of a release, which today's headers and libraries must still serve.
if(NOT CLEARWAY_TOOLS)
    return()
endif()

set(release ${CMAKE_CURRENT_SOURCE_DIR}/0.1.0)

# frozen_test(NAME COMMAND...) runs in the first release's scene, which later ones share.
function(frozen_test name)
    add_test(NAME frozen_${name} COMMAND ${ARGN} WORKING_DIRECTORY ${release}/scene)
endfunction()

file(GLOB sources ${release}/client/*.c)
add_executable(frozen_client ${sources})
target_link_libraries(frozen_client PRIVATE clearway_io clearway_planners m)
add_library(frozen_plugin MODULE ${release}/plugin.c)
target_link_libraries(frozen_plugin PRIVATE clearway_planners m)

frozen_test(client frozen_client ${CMAKE_CURRENT_BINARY_DIR} $<TARGET_FILE:frozen_plugin>)
frozen_test(command ${release}/command.sh $<TARGET_FILE:clearway_cli> ${CMAKE_CURRENT_BINARY_DIR})

# Without OMPL, tests/ompl reports the adapter as skipped.
find_package(ompl QUIET)
if(ompl_FOUND)
    add_executable(frozen_ompl ${release}/ompl.cpp)
    target_include_directories(frozen_ompl SYSTEM PRIVATE ${OMPL_INCLUDE_DIRS})
    target_link_libraries(frozen_ompl PRIVATE clearway_io ${OMPL_LIBRARIES})
    frozen_test(ompl frozen_ompl)
endif()

set(added ${CMAKE_CURRENT_SOURCE_DIR}/0.2.0)
file(GLOB sources ${added}/client/*.c)
add_executable(frozen_client_0_2 ${sources})
target_link_libraries(frozen_client_0_2 PRIVATE clearway_io clearway_planners m)
frozen_test(client_0_2 frozen_client_0_2 ${CMAKE_CURRENT_BINARY_DIR})
frozen_test(command_0_2 ${added}/command.sh $<TARGET_FILE:clearway_cli> ${CMAKE_CURRENT_BINARY_DIR})

if(CLEARWAY_PYTHON AND NOT CLEARWAY_SANITIZE)
    find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
    frozen_test(python_0_2 ${Python_EXECUTABLE} -m pytest ${added})
    set_tests_properties(frozen_python_0_2 PROPERTIES
                         ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
