target_sources(clearway_cli PRIVATE command.c describe.c print.c)
