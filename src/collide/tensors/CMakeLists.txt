target_sources(clearway_objects PRIVATE tensors.c)
