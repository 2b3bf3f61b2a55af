add_subdirectory(record)
if(CLEARWAY_TOOLS)
    add_subdirectory(verify)
endif()
