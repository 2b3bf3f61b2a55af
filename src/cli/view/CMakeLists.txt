# The viewer's page is put together here, from its sources and
# three.js, and embedded in the command.
find_path(CLEARWAY_THREE three.min.js PATHS /usr/share/javascript/three
          DOC "The folder of three.js (r111), for clearway view")
find_file(CLEARWAY_THREE_LICENSE copyright PATHS /usr/share/doc/libjs-three NO_DEFAULT_PATH
          DOC "The licence notice of three.js, which every page carries")

# Appends the files' text to the variable OUT.
function(clearway_view_read out)
    foreach(file ${ARGN})
        file(READ ${file} text)
        string(APPEND ${out} "${text}\n")
    endforeach()
    set(${out} "${${out}}" PARENT_SCOPE)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
endfunction()

set(page ${CMAKE_CURRENT_BINARY_DIR}/page.html)
if(CLEARWAY_THREE AND CLEARWAY_THREE_LICENSE)
    clearway_view_read(PAGE_THREE ${CLEARWAY_THREE}/three.min.js
                       ${CLEARWAY_THREE}/examples/js/controls/OrbitControls.js)
    clearway_view_read(PAGE_LICENSE ${CLEARWAY_THREE_LICENSE})
    string(REPLACE "<" "&lt;" PAGE_LICENSE "${PAGE_LICENSE}")
    clearway_view_read(PAGE_STYLE page.css)
    clearway_view_read(PAGE_SCRIPT shapes.js cells.js faces.js plot.js joints.js stage.js player.js)
    configure_file(page.html ${page} @ONLY)
    set_target_properties(clearway_cli PROPERTIES CLEARWAY_HAS_VIEWER ON)
else()
    message(STATUS "three.js or its licence notice was not found, so clearway view will not run")
    file(CONFIGURE OUTPUT ${page} CONTENT "")
endif()

target_sources(clearway_cli PRIVATE command.c)
target_sources(clearway_cli_parts PRIVATE bodies.c carry.c clearance.c joints.c motion.c playback.c page.c scene.c)
set_source_files_properties(page.c TARGET_DIRECTORY clearway_cli_parts PROPERTIES
                            OBJECT_DEPENDS ${page} COMPILE_DEFINITIONS PAGE_FILE="${page}")
