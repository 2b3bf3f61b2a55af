target_sources(clearway_planners_objects PRIVATE batch.c bounds.c clearance.c device_batch.c figures.c goals.c guessed.c nearest.c plan.c proofs.c prover.c
               push.c registry.c search.c shortcut.c simplify.c space.c states.c turns.c)
