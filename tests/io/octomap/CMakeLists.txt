clearway_test(octomap SOURCES test_octomap.c peer.cpp
              LIBRARIES clearway_io_static test_queries PkgConfig::OCTOMAP)
