target_sources(clearway_io_objects PRIVATE limits.c message.c motion_file.c points.c start.c table.c
                                           write.c)
