target_sources(clearway_objects PRIVATE cover.c fit.c voxels.c)
