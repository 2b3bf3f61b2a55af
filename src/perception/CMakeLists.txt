clearway_add_subfolders()
