target_sources(clearway_objects PRIVATE arm_double.c arm_scalar.c rigid_double.c rigid_scalar.c)
clearway_simd_sources(clearway arm_simd.c arm_straight_simd.c hull_fit.c rigid_simd.c
                      rigid_straight_simd.c table_fill.c)
