# What `cmake --install` installs. Everything finds its libraries by a path relative to itself, so
# any prefix works, and may be moved. Other projects use find_package(clearway) or pkg-config.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

function(clearway_install_library library)
    set_target_properties(${library} PROPERTIES INSTALL_RPATH "$ORIGIN")
    install(TARGETS ${library} ${library}_static EXPORT clearway
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

    get_property(base TARGET ${library} PROPERTY CLEARWAY_BASE)
    get_property(flags TARGET ${library}_static PROPERTY CLEARWAY_LINK_FLAGS)
    foreach(flag ${flags})
        target_link_libraries(${library}_static INTERFACE $<INSTALL_INTERFACE:${flag}>)
    endforeach()
    list(JOIN flags " " flags)
    file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    configure_file(cmake/library.pc.in ${library}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

foreach(library clearway clearway_io clearway_planners)
    if(TARGET ${library})
        clearway_install_library(${library})
    endif()
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/clearway TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)

if(TARGET clearway_cli)
    file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(clearway_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${to_libraries}")
    install(TARGETS clearway_cli)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/clearway)
install(EXPORT clearway NAMESPACE clearway:: FILE clearwayConfig.cmake
        DESTINATION ${package_folder})
write_basic_package_version_file(clearwayConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/clearwayConfigVersion.cmake DESTINATION ${package_folder})
