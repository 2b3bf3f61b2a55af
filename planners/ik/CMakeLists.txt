target_sources(clearway_planners_objects PRIVATE descent.c ik.c joints.c ranking.c solver.c target.c)
