target_sources(clearway_objects PRIVATE age.c carve_scalar.c cells.c declare.c filter.c fuse.c map.c
               mask.c placed_robot.c store.c surface.c trust.c)
clearway_simd_sources(clearway carve_simd.c)

# Unfused floats give the same cells on every back end.
set_property(SOURCE carve_scalar.c carve_simd.c TARGET_DIRECTORY clearway_objects
             APPEND PROPERTY COMPILE_OPTIONS -ffp-contract=off -fno-trapping-math)
