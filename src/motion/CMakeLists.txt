target_sources(clearway_objects PRIVATE build.c interpolate.c)
