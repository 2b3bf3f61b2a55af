/* Checking what callers say of their images, cameras and options. */
#ifndef CW_PERCEPTION_DEPTH_ARGUMENTS_H
#define CW_PERCEPTION_DEPTH_ARGUMENTS_H

#include <clearway/depth.h>

/* Check a caller's struct and copy it to `ours`. An image comes back with its pitch and scale
 * filled in. Options, which may be NULL, come back with a back end that is not auto, and that can
 * run here on `memory`. */
cw_status cw_depth_image_read(const cw_depth_image *theirs, cw_depth_image *ours, cw_error *error);
cw_status cw_organized_cloud_read(const cw_organized_cloud *theirs, cw_organized_cloud *ours,
                                  cw_error *error);
cw_status cw_depth_options_read(const cw_depth_options *theirs, cw_memory memory,
                                cw_depth_options *ours, cw_error *error);
cw_status cw_validate_intrinsics(const cw_intrinsics *camera, cw_error *error);

/* Checks that rows of `row_bytes`, whose numbers are `unit` bytes each, can lie at `rows`. A pitch
 * of 0 becomes `row_bytes`. */
cw_status cw_validate_rows(const void *rows, size_t *pitch, size_t row_bytes, size_t unit,
                           const char *what, cw_error *error);

#endif
