pkg_check_modules(MESH_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL assimp jansson tinygltf)
clearway_library_needs(clearway_io PkgConfig::MESH_LIBRARIES Threads::Threads)
target_sources(clearway_io_objects PRIVATE
               collada.c collada_geometry.c gltf.cpp gltf_json.c mesh_file.c obj.c
               origin.c placing.c ply.c polygon.c soup.c stl.c transform.c)
