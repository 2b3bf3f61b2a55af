target_sources(clearway_objects PRIVATE arguments.c call.c frame.c intrinsics.c rows_scalar.c
               stage.c)
clearway_avx2_sources(clearway rows_avx2.c)
