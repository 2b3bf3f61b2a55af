target_sources(clearway_cli PRIVATE command.c goals.c planners.c report.c roadmap.c)
