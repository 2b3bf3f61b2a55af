/* Landmarks: a few points of a shape, spread over it from the outside in. One that enters an
 * obstacle shows a contact without a search through the shape's tree. */
#ifndef CW_SHAPE_LANDMARKS_H
#define CW_SHAPE_LANDMARKS_H

#include <clearway/shape.h>

enum {
    CW_LANDMARKS = 16
};

typedef struct cw_landmarks {
    float coordinates[3][CW_LANDMARKS]; /* from the tree's centre */
    uint32_t pieces[CW_LANDMARKS];      /* each is well within its own */
} cw_landmarks;

/* For a shape that has pieces. One with few of them may get the same landmark twice. */
cw_status cw_shape_find_landmarks(const cw_shape *shape, cw_landmarks *out, cw_error *error);

#endif
