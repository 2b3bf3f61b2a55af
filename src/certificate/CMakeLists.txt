target_sources(clearway_objects PRIVATE grow.c hold_scalar.c retire.c set.c tests.c)
clearway_avx2_sources(clearway hold_avx2.c)
