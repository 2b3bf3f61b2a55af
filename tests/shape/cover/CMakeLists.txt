clearway_test(cover SOURCES test_cover.c LIBRARIES test_queries clearway_oracle)
