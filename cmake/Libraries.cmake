# clearway_library(NAME) makes NAME_objects, which takes the sources, and from it the shared
# library NAME and the static library NAME_static. Other projects call these two
# clearway::NAME and clearway::NAME_static.
function(clearway_library name)
    add_library(${name}_objects OBJECT)
    target_include_directories(${name}_objects PRIVATE ${PROJECT_SOURCE_DIR}/include
                                                       ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
    add_library(${name} SHARED $<TARGET_OBJECTS:${name}_objects>)
    add_library(${name}_static STATIC $<TARGET_OBJECTS:${name}_objects>)
    foreach(target ${name} ${name}_static)
        target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
        set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
        add_library(clearway::${target} ALIAS ${target})
    endforeach()
    # Programs are rebuilt for each minor release, so the soname has both numbers.
    set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION}
                          SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    target_link_options(${name} PRIVATE LINKER:--no-undefined
                        LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
endfunction()

# clearway_link_flags(OUT ITEM...) turns targets, files and names of libraries into linker flags.
function(clearway_link_flags out)
    set(flags)
    foreach(item ${ARGN})
        if(TARGET ${item})
            get_target_property(file ${item} IMPORTED_LOCATION)
            get_target_property(needs ${item} INTERFACE_LINK_LIBRARIES)
            clearway_link_flags(more ${file} ${needs})
            list(APPEND flags ${more})
        elseif(item MATCHES "^(.*)/lib([^/]+)\\.(a|so)$")
            if(NOT CMAKE_MATCH_1 IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
                list(APPEND flags -L${CMAKE_MATCH_1})
            endif()
            list(APPEND flags -l${CMAKE_MATCH_2})
        elseif(item MATCHES "^[-/]")
            list(APPEND flags ${item})
        elseif(item)
            list(APPEND flags -l${item})
        endif()
    endforeach()
    set(${out} ${flags} PARENT_SCOPE)
endfunction()

# clearway_library_needs(NAME TARGET...) links other projects' libraries into all three. The
# installed static library names them by flags, so finding Clearway needs no other package.
function(clearway_library_needs name)
    target_link_libraries(${name}_objects PRIVATE ${ARGN})
    target_link_libraries(${name} PRIVATE ${ARGN})
    foreach(item ${ARGN})
        target_link_libraries(${name}_static PRIVATE $<BUILD_INTERFACE:${item}>)
    endforeach()
    clearway_link_flags(flags ${ARGN})
    set_property(TARGET ${name}_static APPEND PROPERTY CLEARWAY_LINK_FLAGS ${flags})
endfunction()

# clearway_library_extends(NAME BASE) makes NAME depend on the like form of our library BASE.
function(clearway_library_extends name base)
    target_link_libraries(${name} PUBLIC ${base})
    target_link_libraries(${name}_static PUBLIC ${base}_static)
    set_target_properties(${name} PROPERTIES CLEARWAY_BASE ${base})
endfunction()

# clearway_simd_sources(NAME FILE...) adds files that are run only if cw_has_simd().
function(clearway_simd_sources name)
    if(CLEARWAY_SIMD_OPTIONS)
        target_sources(${name}_objects PRIVATE ${ARGN})
        set_source_files_properties(${ARGN} TARGET_DIRECTORY ${name}_objects
                                    PROPERTIES COMPILE_OPTIONS "${CLEARWAY_SIMD_OPTIONS}")
    endif()
endfunction()

# clearway_add_subfolders() adds each folder of the current one that has a CMakeLists.txt.
function(clearway_add_subfolders)
    file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(folder ${folders})
        cmake_path(GET folder PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endfunction()
