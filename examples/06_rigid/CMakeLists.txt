cmake_minimum_required(VERSION 3.22)
project(rigid LANGUAGES C)

find_package(clearway REQUIRED)
add_executable(rigid rigid.c)
target_link_libraries(rigid PRIVATE clearway::clearway_io clearway::clearway_planners)
