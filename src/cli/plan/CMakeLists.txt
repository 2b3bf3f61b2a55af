target_sources(clearway_cli PRIVATE command.c planners.c report.c roadmap.c)
