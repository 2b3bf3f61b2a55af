target_sources(clearway_objects PRIVATE backend.c lock.c parallel.c status.c)
target_compile_definitions(clearway_objects PRIVATE CW_VERSION_STRING="${PROJECT_VERSION}")
