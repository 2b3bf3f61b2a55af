target_sources(clearway_cli PRIVATE command.c distances.c mover.c movers.c report.c)
