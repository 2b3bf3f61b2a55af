add_library(solid_test_soup STATIC soup.c)
target_link_libraries(solid_test_soup PUBLIC test_support)

clearway_test(solid_rules SOURCES rules.c LIBRARIES solid_test_soup)
clearway_test(solid_random SOURCES random.c LIBRARIES solid_test_soup)
clearway_test(solid_cracks SOURCES cracks.c LIBRARIES solid_test_soup test_queries)
clearway_test(solid_limits SOURCES limits.c LIBRARIES solid_test_soup)
target_link_options(test_solid_limits PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
