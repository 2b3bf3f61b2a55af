# What a wheel holds besides the Python files: the module, the libraries and the command.
foreach(library clearway clearway_io clearway_planners)
    # A wheel has no symbolic links, so each file has its soname for a name.
    get_target_property(soversion ${library} SOVERSION)
    set_target_properties(${library} PROPERTIES VERSION ${soversion} INSTALL_RPATH "$ORIGIN")
    install(TARGETS ${library} LIBRARY DESTINATION clearway/lib NAMELINK_SKIP)
endforeach()

set_target_properties(clearway_python PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
set_target_properties(clearway_cli PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS clearway_python DESTINATION clearway)
install(TARGETS clearway_cli DESTINATION clearway/bin)
install(FILES _clearway_command.py DESTINATION .)
