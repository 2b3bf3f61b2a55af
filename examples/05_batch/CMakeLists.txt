cmake_minimum_required(VERSION 3.22)
project(batch LANGUAGES C)

find_package(clearway REQUIRED)
add_executable(batch batch.c)
target_link_libraries(batch PRIVATE clearway::clearway_io)
