target_sources(clearway_objects PRIVATE assumptions.c batch.c checker.c choice.c path.c
                                        queries.c)
if(CLEARWAY_WITH_CUDA)
    target_sources(clearway_objects PRIVATE mirror.c)
endif()
