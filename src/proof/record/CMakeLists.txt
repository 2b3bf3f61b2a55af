target_sources(clearway_objects PRIVATE arm.c bodies.c bytes.c proof.c rigid.c)
