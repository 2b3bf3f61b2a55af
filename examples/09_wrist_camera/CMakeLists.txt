cmake_minimum_required(VERSION 3.22)
project(wrist_camera LANGUAGES C)

find_package(clearway REQUIRED)
add_executable(wrist_camera wrist_camera.c)
target_link_libraries(wrist_camera PRIVATE clearway::clearway_io clearway::clearway_planners)
