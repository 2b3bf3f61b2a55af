# The oracle takes types from the public headers, and links with nothing of the engine.
add_library(clearway_oracle STATIC arm.c body.c clearance.c curve.c posing.c triangles.c)
target_include_directories(clearway_oracle PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(clearway_oracle PUBLIC m)

add_library(test_meshes STATIC ../support/meshes.c)
target_link_libraries(test_meshes PUBLIC test_support)

clearway_test(oracle SOURCES test_oracle.c LIBRARIES clearway_oracle test_meshes)
