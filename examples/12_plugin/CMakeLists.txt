# cmake -B build && cmake --build build
# clearway plan ../scenes/demo.cfg --planner build/walk.so -o demo.path
cmake_minimum_required(VERSION 3.16)
project(walk_plugin C)

find_package(clearway REQUIRED)

add_library(walk MODULE walk.c)
set_target_properties(walk PROPERTIES PREFIX "")
target_link_libraries(walk PRIVATE clearway::clearway_planners)
