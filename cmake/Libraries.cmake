# clearway_library(NAME) makes NAME_objects, which takes the sources, and from it the shared
# library NAME and the static library NAME_static.
function(clearway_library name)
    add_library(${name}_objects OBJECT)
    target_include_directories(${name}_objects PRIVATE ${PROJECT_SOURCE_DIR}/include
                                                       ${PROJECT_SOURCE_DIR}/src)
    add_library(${name} SHARED $<TARGET_OBJECTS:${name}_objects>)
    add_library(${name}_static STATIC $<TARGET_OBJECTS:${name}_objects>)
    foreach(target ${name} ${name}_static)
        target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                    $<INSTALL_INTERFACE:include>)
        set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
    endforeach()
    set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION}
                                             SOVERSION ${PROJECT_VERSION_MAJOR})
    target_link_options(${name} PRIVATE LINKER:--no-undefined
                        LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
endfunction()

# clearway_library_needs(NAME TARGET...) links other projects' libraries into all three.
function(clearway_library_needs name)
    foreach(target ${name}_objects ${name} ${name}_static)
        target_link_libraries(${target} PRIVATE ${ARGN})
    endforeach()
endfunction()

# clearway_library_extends(NAME BASE) makes NAME depend on the like form of our library BASE.
function(clearway_library_extends name base)
    target_link_libraries(${name} PUBLIC ${base})
    target_link_libraries(${name}_static PUBLIC ${base}_static)
endfunction()

# clearway_avx2_sources(NAME FILE...) adds files that are run only where the processor has AVX2.
function(clearway_avx2_sources name)
    if(CLEARWAY_WITH_AVX2)
        target_sources(${name}_objects PRIVATE ${ARGN})
        set_source_files_properties(${ARGN} TARGET_DIRECTORY ${name}_objects
                                    PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma;-ffp-contract=fast")
    endif()
endfunction()
