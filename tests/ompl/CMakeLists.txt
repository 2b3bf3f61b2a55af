# One translation unit, since OMPL's headers are slow to compile.
find_package(ompl QUIET)
if(ompl_FOUND)
    clearway_test(ompl SOURCES test_ompl.cpp
                  LIBRARIES test_crane test_gantry ${OMPL_LIBRARIES})
    target_include_directories(test_ompl SYSTEM PRIVATE ${OMPL_INCLUDE_DIRS})
else()
    clearway_test(ompl SOURCES missing.c)
endif()
