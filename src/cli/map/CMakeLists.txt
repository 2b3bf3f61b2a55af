target_sources(clearway_cli PRIVATE build.c command.c mask.c options.c readings.c report.c)
