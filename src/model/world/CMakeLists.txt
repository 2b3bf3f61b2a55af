target_sources(clearway_objects PRIVATE grasps.c history.c index.c parts.c refit.c snapshot.c
                                        world.c)
