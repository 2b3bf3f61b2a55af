target_sources(clearway_cli PRIVATE command.c mover.c movers.c report.c)
