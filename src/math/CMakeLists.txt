target_sources(clearway_objects PRIVATE validate.c)
