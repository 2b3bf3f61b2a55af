target_sources(clearway_objects PRIVATE arm.c assemble.c derive.c limits.c pairs.c pick.c poses.c
               resolve.c rest.c rigid.c robot.c trajectory.c)
