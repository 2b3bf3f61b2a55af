cmake_minimum_required(VERSION 3.22)
project(trajectory LANGUAGES C)

find_package(clearway REQUIRED)
add_executable(trajectory trajectory.c)
target_link_libraries(trajectory PRIVATE clearway::clearway_io clearway::clearway_planners)
