# Another project, which fetches Clearway from the git repository URL and must be left as it was.
cmake_minimum_required(VERSION 3.22)
project(subproject LANGUAGES C)
enable_testing()

include(FetchContent)
FetchContent_Declare(clearway GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(clearway)

foreach(form "" _static)
    add_executable(own_rrt${form} ${clearway_SOURCE_DIR}/examples/07_own_rrt/own_rrt.c)
    target_link_libraries(own_rrt${form} PRIVATE clearway::clearway${form} m)
endforeach()

if(CMAKE_BUILD_TYPE OR TARGET clearway_io OR TARGET test_support OR DEFINED CACHE{INIH_FOUND})
    message(FATAL_ERROR "Clearway has imposed a build type, its readers or its tests")
endif()
set_target_properties(own_rrt own_rrt_static PROPERTIES EXPORT_COMPILE_COMMANDS ON)
