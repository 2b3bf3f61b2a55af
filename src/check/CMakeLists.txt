target_sources(clearway_objects PRIVATE batch.c checker.c choice.c queries.c)
if(CLEARWAY_WITH_CUDA)
    target_sources(clearway_objects PRIVATE mirror.c)
endif()
