target_sources(clearway_objects PRIVATE grow.c hold_scalar.c queries.c retire.c set.c)
clearway_simd_sources(clearway hold_simd.c)
