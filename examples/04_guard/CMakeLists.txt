cmake_minimum_required(VERSION 3.22)
project(guard LANGUAGES C)

find_package(clearway REQUIRED)
add_executable(guard guard.c)
target_link_libraries(guard PRIVATE clearway::clearway_io)
