clearway_test(path_read SOURCES read.c LIBRARIES clearway_io_static)
clearway_test(path_write SOURCES write.c LIBRARIES clearway_io_static)
clearway_test(path_joints SOURCES joints.c LIBRARIES clearway_io_static)
