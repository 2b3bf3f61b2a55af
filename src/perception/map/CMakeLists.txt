target_sources(clearway_objects PRIVATE carve_scalar.c cells.c fuse.c map.c mask.c store.c
               surface.c)
clearway_avx2_sources(clearway carve_avx2.c)

# Unfused floats give the same cells on every back end.
set_property(SOURCE carve_scalar.c carve_avx2.c TARGET_DIRECTORY clearway_objects
             APPEND PROPERTY COMPILE_OPTIONS -ffp-contract=off -fno-trapping-math)
