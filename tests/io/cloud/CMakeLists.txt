clearway_test(cloud_formats SOURCES formats.c LIBRARIES clearway_io_static PkgConfig::LZF)
clearway_test(cloud_scans SOURCES scans.c LIBRARIES clearway_io_static)
clearway_test(cloud_radius SOURCES radius.c LIBRARIES clearway_io_static)
