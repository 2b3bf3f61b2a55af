cmake_minimum_required(VERSION 3.22)
project(arm LANGUAGES C)

find_package(clearway REQUIRED)
add_executable(arm arm.c)
target_link_libraries(arm PRIVATE clearway::clearway_io clearway::clearway_planners)
