cmake_minimum_required(VERSION 3.22)
project(pick_and_place LANGUAGES C)

find_package(clearway REQUIRED)
add_executable(pick_and_place pick_and_place.c)
target_link_libraries(pick_and_place PRIVATE clearway::clearway_io clearway::clearway_planners)
