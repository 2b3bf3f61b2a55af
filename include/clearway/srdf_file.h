/* Writing an SRDF's pairs of links. Part of libclearway_io. Any thread may call this. */
#ifndef CLEARWAY_SRDF_FILE_H
#define CLEARWAY_SRDF_FILE_H

#include <clearway/link_pairs.h>
#include <clearway/urdf_file.h>

CW_BEGIN_DECLS

/* Writes an SRDF that disables the pairs that are CW_PAIR_ALLOWED or `proved`.
 * Find them on the URDF loaded without an SRDF, so that the first kind are those that meet at their
 * joint. cw_urdf_load still checks the last kind, whose proof covers no larger margin, tracking
 * error or changed URDF: they are written for other tools.
 *
 * It keeps all that `urdf->srdf_file` holds or, if that is NULL, that `file` holds already. Only
 * the CW_PAIR_NEVER entries of an earlier call are replaced. No entry is added for a pair that the
 * SRDF enables or disables itself. The file is written whole or not at all. Fails with
 * CW_ERROR_ARGUMENT (something that `file` holds would be lost), CW_ERROR_FILE, CW_ERROR_FORMAT or
 * CW_ERROR_MEMORY. */
CW_API cw_status cw_srdf_write(const char *file, const cw_urdf_def *urdf,
                               const cw_link_pairs *pairs, cw_error *error);

CW_END_DECLS

#endif
