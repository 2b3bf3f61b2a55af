target_sources(clearway_objects PRIVATE arm.c descent_double.c queries.c rigid.c)
clearway_simd_sources(clearway descent_simd.c)
