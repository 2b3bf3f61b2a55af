target_sources(clearway_objects PRIVATE cpu_scalar.c guess.c model.c states.c)
clearway_simd_sources(clearway cpu_simd.c)
