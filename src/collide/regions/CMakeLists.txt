target_sources(clearway_objects PRIVATE grow.c hold_scalar.c queries.c retire.c set.c)
clearway_avx2_sources(clearway hold_avx2.c)
