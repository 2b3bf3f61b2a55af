target_sources(clearway_objects PRIVATE couple.c join.c movers.c timeline.c)
