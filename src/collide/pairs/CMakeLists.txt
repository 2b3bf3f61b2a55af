target_sources(clearway_objects PRIVATE box_bounds.c classify.c free_state.c link_pairs.c range.c
               subchain.c sunk.c)
