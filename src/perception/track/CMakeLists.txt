target_sources(clearway_objects PRIVATE band_scalar.c cpu.c fit.c icp.c pyramids.c icp_task.c tracker.c)
clearway_avx2_sources(clearway band_avx2.c)
