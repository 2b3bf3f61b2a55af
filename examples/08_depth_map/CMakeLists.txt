cmake_minimum_required(VERSION 3.22)
project(depth_map LANGUAGES C)

find_package(clearway REQUIRED)
add_executable(depth_map depth_map.c)
target_link_libraries(depth_map PRIVATE clearway::clearway)
