target_sources(clearway_objects PRIVATE arm_double.c arm_scalar.c rigid_double.c rigid_scalar.c)
clearway_avx2_sources(clearway arm_avx2.c arm_straight_avx2.c rigid_avx2.c rigid_straight_avx2.c)
