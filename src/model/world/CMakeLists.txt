target_sources(clearway_objects PRIVATE snapshot.c world.c)
