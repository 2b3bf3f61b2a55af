target_sources(clearway_planners_objects PRIVATE figures.c nearest.c plan.c proofs.c prover.c
               registry.c search.c shortcut.c space.c states.c)
