# The checker of proofs. It sees scenes through the public API alone, and its arithmetic stays out
# of the libraries. Whoever links it picks the shared or the static core.
find_library(MPFI_LIBRARY mpfi REQUIRED)
pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET GLOBAL mpfr gmp)

add_library(clearway_verify STATIC body.c cells.c cracks.c leaf.c motion.c real.c run.c solids.c
                                   verify.c)
target_include_directories(clearway_verify PUBLIC ../.. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(clearway_verify PRIVATE ${MPFI_LIBRARY} PkgConfig::MPFR m)
