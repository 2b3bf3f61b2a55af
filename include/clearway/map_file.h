/* Map files (.cwmap). Part of libclearway_io. docs/reference/files.md gives the format. Any thread
 * may call these, even while another fuses frames into the map. */
#ifndef CLEARWAY_MAP_FILE_H
#define CLEARWAY_MAP_FILE_H

#include <clearway/map.h>

CW_BEGIN_DECLS

/* Writes the map's options and cells. The file is replaced as by cw_path_write.
 * Fails with CW_ERROR_ARGUMENT, CW_ERROR_FILE or CW_ERROR_MEMORY. */
CW_API cw_status cw_map_write(const cw_map *map, const char *file, cw_error *error);

/* Reads a map, which can be fused further just as the one written could. The caller destroys it.
 * Fails with CW_ERROR_ARGUMENT, CW_ERROR_FILE, CW_ERROR_FORMAT (not a map, or damaged),
 * CW_ERROR_UNSUPPORTED (a newer version), CW_ERROR_LIMIT or CW_ERROR_MEMORY. */
CW_API cw_status cw_map_read(const char *file, cw_map **out, cw_error *error);

CW_END_DECLS

#endif
