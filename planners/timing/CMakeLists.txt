target_sources(clearway_planners_objects PRIVATE corners.c points.c rates.c room.c route.c speeds.c
               straighten.c thin.c timing.c)
