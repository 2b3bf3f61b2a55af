target_sources(clearway_objects PRIVATE backend.c base.c parallel.c validate.c)
target_compile_definitions(clearway_objects PRIVATE CW_VERSION_STRING="${PROJECT_VERSION}")
