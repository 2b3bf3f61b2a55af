target_sources(clearway_objects PRIVATE history.c index.c refit.c snapshot.c world.c)
