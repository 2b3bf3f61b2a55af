/* An arm while its files are read. */
#ifndef CW_IO_URDF_URDF_H
#define CW_IO_URDF_URDF_H

#include "io/urdf/document.h"

#include <clearway/mesh_file.h>
#include <clearway/urdf_file.h>

#include <limits.h>
#include <math.h>

/* Where a part's shape came from. A later part of the same file borrows from an earlier one. */
typedef struct cw_part_source {
    char *path;         /* owned; NULL unless this part read the file */
    cw_mesh_file *file; /* NULL for primitives; owned with `path` */
    double scale[3];
    bool borrows_shape;
} cw_part_source;

/* Names point into the document. Link 0 is the root. */
typedef struct cw_urdf {
    cw_urdf_def def;
    cw_document document;
    size_t link_count;
    cw_link_def links[CW_MAX_LINKS];
    size_t parents[CW_MAX_LINKS];  /* 0 for the root itself */
    bool in_group[CW_MAX_LINKS];   /* of the joint that carries the link */
    bool passive[CW_MAX_LINKS];    /* likewise */
    bool diff_drive[CW_MAX_LINKS]; /* likewise; for these two, 0 stands for the virtual joint */
    bool group_has_virtual_joint;
    size_t own_link_count;              /* the virtual joint's variables follow these */
    char *variable_names[CW_MAX_LINKS]; /* owned */
    bool may_touch_objects[CW_MAX_LINKS];
    bool *may_touch; /* link_count squared; see cw_urdf_pair */
    bool
        *kept_apart; /* CW_MAX_PARTS squared: parts that are checked though their links may touch */
    cw_allowed_pair *pairs; /* what those two come to; owned */
    size_t pair_count;
    char *world_frame, *virtual_joint; /* owned */
    size_t part_count;
    cw_part parts[CW_MAX_PARTS];
    cw_part_source sources[CW_MAX_PARTS];
    char *part_names[CW_MAX_PARTS]; /* owned */
} cw_urdf;

/* Reads one robot's files. Close *out, which may be NULL, even if this fails. */
cw_status cw_urdf_open(const cw_urdf_def *def, cw_urdf **out, cw_error *error);

void cw_urdf_close(cw_urdf *urdf);

/* Tells the def's handler, if it has one, of links with only a <visual>. */
void cw_urdf_warn(const cw_urdf *urdf);

/* These give link_count if there is none. A joint has the index of the link that it carries. */
size_t cw_urdf_find_link(const cw_urdf *urdf, const char *name);
size_t cw_urdf_find_joint(const cw_urdf *urdf, const char *name);

/* The joint whose value, times `multiplier`, plus `offset`, is that of `link`: itself unless it is
 * a mimic. Mimics that lead nowhere are refused when the arm is made. */
const cw_link_def *cw_urdf_leader(const cw_urdf *urdf, const cw_link_def *link, double *multiplier,
                                  double *offset);

/* The value of a joint that nobody has given one: 0, or its limit nearest to 0. */
static inline double cw_urdf_default_value(const cw_link_def *link)
{
    return fmin(fmax(0, link->lower), link->upper);
}

static inline bool *cw_urdf_pair(const cw_urdf *urdf, size_t a, size_t b)
{
    return &urdf->may_touch[a < b ? a * urdf->link_count + b : b * urdf->link_count + a];
}

static inline bool *cw_urdf_kept_apart(const cw_urdf *urdf, const cw_part *a, const cw_part *b)
{
    const size_t first = (size_t)((a < b ? a : b) - urdf->parts);
    return &urdf->kept_apart[first * CW_MAX_PARTS + (size_t)((a < b ? b : a) - urdf->parts)];
}

/* Fills in the link that a <joint> carries, but for its parts. */
cw_status cw_urdf_read_joint(const cw_document *document, const cw_xml *joint, cw_link_def *link);

/* Adds a link for each variable of the child's `multi_dof_joint`, and fixes the child to the last.
 */
cw_status cw_urdf_add_variables(cw_urdf *urdf, cw_link_def *child);

/* Puts the root at the def's base, and adds the virtual joint's variables if they are needed. */
cw_status cw_urdf_place_root(cw_urdf *urdf);

/* Holds the joints that the def names, and those that it does not let move. */
cw_status cw_urdf_hold_joints(cw_urdf *urdf);

/* Refuses geometry and poses that stand where nothing reads them. */
cw_status cw_urdf_check_spelling(const cw_urdf *urdf);

/* Gives `link` the parts in the <collision> children of `element`, or else in the <visual> ones. */
cw_status cw_urdf_read_parts(cw_urdf *urdf, const cw_xml *element, cw_link_def *link);

/* A link's primitives are read as one part. Gives `link` new parts, one for each of its shapes. */
cw_status cw_urdf_split_parts(cw_urdf *urdf, cw_link_def *link);

void cw_urdf_free_parts(cw_urdf *urdf);

/* Finds the file that a <mesh> names. */
cw_status cw_urdf_locate(const cw_urdf *urdf, const cw_xml *mesh, char path[PATH_MAX]);

/* Sets `may_touch` for the links that meet at their joint, and `kept_apart` for those of their
 * parts that do not. */
cw_status cw_urdf_allow_neighbours(cw_urdf *urdf);

/* cw_robot_create_arm, failing as for a mistake in the file. */
cw_status cw_urdf_create_arm(const cw_urdf *urdf, const cw_arm_def *def, cw_robot **out);

/* The same, with `source` for the file's name. */
cw_status cw_urdf_create_from(const char *source, const cw_arm_def *def, cw_robot **out,
                              cw_error *error);

/* Sets the virtual joint, what may touch, `passive` and, if the def names a group, `in_group`. */
cw_status cw_srdf_read(cw_urdf *urdf);

#endif
