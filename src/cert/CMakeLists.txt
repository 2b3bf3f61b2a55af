target_sources(clearway_objects PRIVATE cert.c cpu.c screen_scalar.c sweep.c)
clearway_avx2_sources(clearway screen_avx2.c)

# Unfused doubles give the same bits on every back end.
set_source_files_properties(cert.c cpu.c TARGET_DIRECTORY clearway_objects
                            PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
if(CLEARWAY_WITH_CUDA)
    set_source_files_properties(${PROJECT_SOURCE_DIR}/cuda/cert.cu TARGET_DIRECTORY clearway_objects
                                PROPERTIES COMPILE_OPTIONS --fmad=false)
endif()
