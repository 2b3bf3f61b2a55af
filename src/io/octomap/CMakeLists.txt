pkg_check_modules(OCTOMAP REQUIRED IMPORTED_TARGET GLOBAL octomap)
clearway_library_needs(clearway_io PkgConfig::OCTOMAP)
target_sources(clearway_io_objects PRIVATE bricks.c leaves.cpp octomap_file.c stream.c)
