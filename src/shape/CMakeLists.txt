target_sources(clearway_objects PRIVATE box_axes.c map_boxes.c map_shape.c mesh.c primitives.c
               shape.c tree_build.c tree_split.c)
clearway_add_subfolders()
