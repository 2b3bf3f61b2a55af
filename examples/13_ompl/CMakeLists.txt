cmake_minimum_required(VERSION 3.22)
project(clearway_ompl_example LANGUAGES CXX)

find_package(clearway REQUIRED)
find_package(ompl REQUIRED)

add_executable(plan_with_ompl plan_with_ompl.cpp)
target_compile_features(plan_with_ompl PRIVATE cxx_std_17)
target_include_directories(plan_with_ompl SYSTEM PRIVATE ${OMPL_INCLUDE_DIRS})
target_link_libraries(plan_with_ompl PRIVATE clearway::clearway clearway::clearway_io
                                             ${OMPL_LIBRARIES})
