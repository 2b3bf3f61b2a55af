if(NOT CLEARWAY_TOOLS)
    return()
endif()

find_program(CLEARWAY_CHROMIUM NAMES chromium DOC "The browser that tests the viewer's pages")
get_target_property(has_viewer clearway_cli CLEARWAY_HAS_VIEWER)

foreach(name view view_browser)
    clearway_test(${name} SOURCES ${name}.c LIBRARIES PkgConfig::JANSSON)
    add_dependencies(test_${name} clearway_cli)
    target_compile_definitions(test_${name} PRIVATE PROGRAM="$<TARGET_FILE:clearway_cli>"
                               SCENES="${PROJECT_SOURCE_DIR}/examples/scenes"
                               HAS_VIEWER=$<BOOL:${has_viewer}>)
endforeach()
target_link_libraries(test_view_browser PRIVATE clearway_io_static)
target_compile_definitions(test_view_browser PRIVATE BROWSE="${PROJECT_SOURCE_DIR}/scripts/browse"
                           DRIVER="${CMAKE_CURRENT_SOURCE_DIR}/drive.js"
                           HAS_CHROMIUM=$<BOOL:${CLEARWAY_CHROMIUM}>)
