target_sources(clearway_objects PRIVATE arguments.c call.c frame.c intrinsics.c rows_scalar.c
               stage.c)
clearway_simd_sources(clearway rows_simd.c)
