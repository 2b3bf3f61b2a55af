target_sources(clearway_objects PRIVATE arm.c assemble.c derive.c limits.c pairs.c poses.c
               resolve.c rigid.c robot.c trajectory.c)
