target_sources(clearway_planners_objects PRIVATE rrt.c rrt_connect.c rrt_star.c tree.c)
