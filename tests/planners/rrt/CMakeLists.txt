clearway_test(rrt SOURCES test_rrt.c ../crossing.c
              LIBRARIES clearway_planners clearway_oracle test_meshes)
if(TARGET clearway_io)
    clearway_test(rrt_scenes SOURCES test_rrt_scenes.c
                  LIBRARIES clearway_planners clearway_io clearway_oracle)
endif()
