target_sources(clearway_objects PRIVATE band_scalar.c covariance.c drag.c cpu.c fit.c icp.c icp_task.c
               keys.c pose_tag.c pyramids.c tracker.c)
clearway_simd_sources(clearway band_simd.c)
