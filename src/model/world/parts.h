/* An object's further parts, "OBJECT#2" and so on. Each has a pose of its own, so a program that
 * does not know of them would move the object and leave them behind. */
#ifndef CW_MODEL_WORLD_PARTS_H
#define CW_MODEL_WORLD_PARTS_H

#include "model/world/index.h"

/* Whether it is the object itself, or a further part of it. */
bool cw_is_part(const char *name, const char *object);

/* Marks an entry as moved, and keeps count of the parts that are left behind. */
void cw_parts_note_move(const cw_index *index, cw_entry *moved, size_t *left_behind);

/* Fails with CW_ERROR_ARGUMENT if a part is left behind. It looks through all entries. */
cw_status cw_parts_require_moved(const cw_index *index, cw_error *error);

#endif
