target_sources(clearway_objects PRIVATE box_tree.c cavities.c cracks.c cycles.c gaps.c junctions.c
               lists.c open.c patches.c rim.c shells.c solids.c stitch.c surface.c weld.c)
