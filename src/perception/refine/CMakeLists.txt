target_sources(clearway_objects PRIVATE bundle.c link.c refiner.c skyline.c solve.c view.c)
