target_sources(clearway_objects PRIVATE batch.c between.c cpu.c screen_scalar.c)
clearway_simd_sources(clearway screen_simd.c)

# Unfused doubles give the same bits on every back end.
set_source_files_properties(batch.c cpu.c TARGET_DIRECTORY clearway_objects
                            PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
