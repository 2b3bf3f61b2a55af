/* Clearway's own attributes of <disable_collisions>, which other tools pass over. */
#ifndef CW_IO_URDF_SRDF_ATTRIBUTES_H
#define CW_IO_URDF_SRDF_ATTRIBUTES_H

/* Only these shapes of link1 and link2 may touch, as in "1:1 2:1". */
#define CW_SRDF_SHAPES "shapes"

/* The links were proved to keep this far apart. That says nothing of a larger margin, a tracking
 * error, a state outside the limits or a changed URDF, so Clearway goes on checking them. */
#define CW_SRDF_PROVED "proved_margin"

#endif
