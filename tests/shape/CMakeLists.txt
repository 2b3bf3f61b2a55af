clearway_test(cloud_shape SOURCES test_cloud.c LIBRARIES test_queries test_failing_heap BACKENDS)
clearway_add_subfolders()
