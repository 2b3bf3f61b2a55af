# What `cmake --install` installs. Everything finds its libraries by a path relative to itself, so
# any prefix works, and may be moved. Other projects use find_package(clearway).
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

foreach(library clearway clearway_io clearway_planners)
    if(TARGET ${library})
        set_target_properties(${library} PROPERTIES INSTALL_RPATH "$ORIGIN")
        install(TARGETS ${library} EXPORT clearway)
        install(TARGETS ${library}_static)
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
