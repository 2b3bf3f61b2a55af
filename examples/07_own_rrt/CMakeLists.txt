cmake_minimum_required(VERSION 3.22)
project(own_rrt LANGUAGES C)

find_package(clearway REQUIRED)
add_executable(own_rrt own_rrt.c)
target_link_libraries(own_rrt PRIVATE clearway::clearway m)
