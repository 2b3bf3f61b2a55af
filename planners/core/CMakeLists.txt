target_sources(clearway_planners_objects PRIVATE clearance.c figures.c nearest.c plan.c proofs.c prover.c
               push.c registry.c search.c shortcut.c simplify.c space.c states.c)
