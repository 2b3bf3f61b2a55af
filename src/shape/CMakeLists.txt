target_sources(clearway_objects PRIVATE box_axes.c cloud.c cloud_order.c cloud_tree.c
               map_boxes.c map_shape.c map_sort.c
               map_chunks.c map_tree.c mesh.c primitives.c landmarks.c
               shape.c tree_build.c tree_split.c)
clearway_add_subfolders()
