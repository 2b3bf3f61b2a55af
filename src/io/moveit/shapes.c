/* MoveIt's shapes as Clearway's, which have no cone. */
#define CW_DOUBLE
#include "io/moveit/moveit.h"
#include "math/pose.h"

#include <stdlib.h>
#include <string.h>

enum {
    CONE_SIDES = 2048, /* so the pyramid stands off the cone by 1.2e-6 of its radius */
    MAX_CONES = 256    /* each takes over a megabyte */
};

cw_status cw_moveit_make_mesh(cw_moveit_scene *scene, const cw_lines *line, const cw_mesh_def *def,
                              cw_moveit_shape *shape)
{
    cw_shape **meshes =
        cw_moveit_grow((void *)scene->meshes, scene->mesh_count, sizeof(cw_shape *));
    if (!meshes)
        return CW_OUT_OF_MEMORY(scene->error, "reading a mesh");
    scene->meshes = meshes;
    *shape = (cw_moveit_shape){.kind = CW_MOVEIT_MESH};
    CW_TRY(cw_moveit_locate(line, cw_shape_create_mesh(def, &shape->mesh, scene->error),
                            scene->error));
    meshes[scene->mesh_count++] = shape->mesh;
    return CW_OK;
}

typedef struct pyramid {
    double vertices[CONE_SIDES + 2][3]; /* the rim, the tip, and the middle of the base */
    uint32_t triangles[2 * CONE_SIDES][3];
} pyramid;

/* A cone is centred on half its height, with its tip towards +z. It becomes a solid pyramid whose
 * faces touch it, and the mesh's uncertainty is how far the pyramid's edges stand off. */
static cw_status make_cone(cw_moveit_scene *scene, const cw_lines *line, double radius,
                           double height, cw_moveit_shape *shape)
{
    if (++scene->cone_count > MAX_CONES)
        return CW_FAIL_AT(line, scene->error, CW_ERROR_LIMIT, "there are over %d cones", MAX_CONES);
    pyramid *p = calloc(1, sizeof *p);
    if (!p)
        return CW_OUT_OF_MEMORY(scene->error, "reading a cone");
    const double rim = radius / cos(M_PI / CONE_SIDES);
    for (uint32_t i = 0; i < CONE_SIDES; i++) {
        const double angle = 2 * M_PI * i / CONE_SIDES;
        const uint32_t next = (i + 1) % CONE_SIDES;
        vec_store(p->vertices[i], vec_of(rim * cos(angle), rim * sin(angle), -height / 2));
        memcpy(p->triangles[i], (uint32_t[]){i, next, CONE_SIDES}, sizeof *p->triangles);
        memcpy(p->triangles[CONE_SIDES + i], (uint32_t[]){next, i, CONE_SIDES + 1},
               sizeof *p->triangles);
    }
    p->vertices[CONE_SIDES][2] = height / 2;
    p->vertices[CONE_SIDES + 1][2] = -height / 2;
    const cw_mesh_def def = {.struct_size = sizeof def,
                             .vertices = (const double *)p->vertices,
                             .vertex_count = CONE_SIDES + 2,
                             .triangles = (const uint32_t *)p->triangles,
                             .triangle_count = 2 * CONE_SIDES,
                             .uncertainty = rim - radius};
    const cw_status status = cw_moveit_make_mesh(scene, line, &def, shape);
    free(p);
    return status;
}

cw_status cw_moveit_make_solid(cw_moveit_scene *scene, const cw_lines *line, const char *type,
                               const double size[3], cw_moveit_shape *shape)
{
    static const cw_primitive_kind kinds[] = {CW_PRIMITIVE_BOX, CW_PRIMITIVE_SPHERE,
                                              CW_PRIMITIVE_CYLINDER};
    for (int k = 0; k < 3; k++)
        if (size[k] < 0 || !is_coordinate(size[k]))
            return CW_FAIL_AT(line, scene->error, CW_ERROR_FORMAT,
                              "a %s cannot have a dimension of %g", type, size[k]);
    const int found = cw_span_find(cw_span_of(type), CW_WORDS("box", "sphere", "cylinder"));
    if (found < 0)
        return make_cone(scene, line, size[0], size[1], shape);
    *shape = (cw_moveit_shape){.kind = CW_MOVEIT_PRIMITIVE,
                               .primitive = kinds[found],
                               .numbers = {size[0], size[1], size[2]}};
    return CW_OK;
}

cw_status cw_moveit_make_plane(const cw_moveit_scene *scene, const cw_lines *line,
                               const double coefficients[4], cw_moveit_shape *shape)
{
    const double length = hypot(hypot(coefficients[0], coefficients[1]), coefficients[2]);
    if (!isnormal(length) || !is_coordinate(coefficients[3] / length))
        return CW_FAIL_AT(line, scene->error, CW_ERROR_FORMAT,
                          "a plane needs a normal that is not zero, and an offset in range");
    *shape = (cw_moveit_shape){.kind = CW_MOVEIT_PLANE};
    for (int k = 0; k < 4; k++)
        shape->numbers[k] = coefficients[k] / length;
    return CW_OK;
}
