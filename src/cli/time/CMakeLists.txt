target_sources(clearway_cli PRIVATE command.c)
