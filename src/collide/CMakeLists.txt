target_sources(clearway_objects PRIVATE assumptions.c backend_choice.c batch.c checker.c path.c
               queries.c touches.c trajectory.c)
if(CLEARWAY_WITH_CUDA)
    target_sources(clearway_objects PRIVATE device_copy.c)
endif()
clearway_add_subfolders()
