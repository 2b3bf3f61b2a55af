# The checker of proofs. It sees scenes through the public API alone, and its arithmetic stays out
# of the libraries. Whoever links it picks the shared or the static core.
find_library(MPFI_LIBRARY mpfi REQUIRED)
pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET GLOBAL mpfr gmp)

# These are compiled twice: for intervals of doubles, and for MPFI's.
set(either_precision body.c cells.c cracks.c curve.c leaf.c limits.c motion.c proof.c run.c solids.c
                     tracking.c)
add_library(clearway_verify_coarse OBJECT ${either_precision} coarse.c)
target_compile_definitions(clearway_verify_coarse PRIVATE VERIFY_COARSE)
add_library(clearway_verify STATIC ${either_precision} real.c verify.c
                                   $<TARGET_OBJECTS:clearway_verify_coarse>)
foreach(target clearway_verify clearway_verify_coarse)
    target_include_directories(${target} PUBLIC ../.. ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(${target} PRIVATE ${MPFI_LIBRARY} PkgConfig::MPFR m)
endforeach()
