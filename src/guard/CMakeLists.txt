target_sources(clearway_objects PRIVATE corridor.c guard.c margins.c rate_limit.c stop.c tick.c)
