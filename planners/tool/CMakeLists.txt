target_sources(clearway_planners_objects PRIVATE chain.c constrained.c constraints.c line.c
               projection.c region.c region_init.c trace.c)
