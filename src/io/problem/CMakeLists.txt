pkg_check_modules(INIH REQUIRED IMPORTED_TARGET GLOBAL inih)
clearway_library_needs(clearway_io PkgConfig::INIH)
target_sources(clearway_io_objects PRIVATE arm.c problem.c scene.c settings.c)
