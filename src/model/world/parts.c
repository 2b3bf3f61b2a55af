#include "model/world/parts.h"

#include "base/fail.h"

#include <string.h>

bool cw_is_part(const char *name, const char *object)
{
    const size_t length = strlen(object);
    if (strncmp(name, object, length) != 0)
        return false;
    const char *rest = name + length;
    return !*rest || (*rest == '#' && rest[1] && !rest[1 + strspn(rest + 1, "0123456789")]);
}

void cw_parts_note_move(const cw_index *index, cw_entry *moved, size_t *left_behind)
{
    if (moved->placing == CW_PLACING_MOVED)
        return;
    *left_behind -= moved->placing == CW_PLACING_LEFT_BEHIND;
    moved->placing = CW_PLACING_MOVED;

    /* In the order of names, its parts come right after it, among those that go on with a character
     * up to '#'. */
    const size_t length = strlen(moved->name);
    for (size_t rank = cw_index_rank(index, moved) + 1; rank < cw_index_count(index); rank++) {
        cw_entry *next = cw_index_at(index, rank);
        if (strncmp(next->name, moved->name, length) != 0 ||
            (unsigned char)next->name[length] > '#')
            break;
        if (next->placing == CW_PLACING_AS_ADDED && cw_is_part(next->name, moved->name)) {
            next->placing = CW_PLACING_LEFT_BEHIND;
            ++*left_behind;
        }
    }
}

cw_status cw_parts_require_moved(const cw_index *index, cw_error *error)
{
    for (size_t i = 0; i < cw_index_count(index); i++) {
        const cw_entry *entry = cw_index_at(index, i);
        if (entry->placing == CW_PLACING_LEFT_BEHIND)
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "'%.*s' was moved without its part '%s', which has a pose of its own: "
                           "move that too, if only to where it is",
                           (int)(strrchr(entry->name, '#') - entry->name), entry->name,
                           entry->name);
    }
    return CW_OK;
}
