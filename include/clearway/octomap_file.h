/* OctoMap's files, binary (.bt) and full (.ot), as shapes. Part of libclearway_io. Any thread may
 * call this. */
#ifndef CLEARWAY_OCTOMAP_FILE_H
#define CLEARWAY_OCTOMAP_FILE_H

#include <clearway/map.h>

CW_BEGIN_DECLS

/* Builds a map's shape with exactly the file's cells. A cell of a full tree is occupied if its
 * probability is at least 0.5. The caller releases the shape.
 * Fails with CW_ERROR_ARGUMENT, CW_ERROR_FILE, CW_ERROR_FORMAT (not an octomap, or damaged),
 * CW_ERROR_UNSUPPORTED (a full tree of an unknown class), CW_ERROR_LIMIT or CW_ERROR_MEMORY. */
CW_API cw_status cw_octomap_file_load(const char *file, cw_unknown unknown, cw_shape **out,
                                      cw_error *error);

CW_END_DECLS

#endif
