target_sources(clearway_cli PRIVATE command.c config.c log.c run.c)
