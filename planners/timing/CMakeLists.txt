target_sources(clearway_planners_objects PRIVATE corners.c points.c rates.c room.c route.c
               route_points.c speeds.c spline.c straighten.c thin.c timing.c)
