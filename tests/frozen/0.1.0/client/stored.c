/* The maps and roadmaps that 0.1.0 wrote. command.sh verifies its proofs. */
#include "client.h"

#define MAP "../stored/room.cwmap"

typedef struct bytes {
    unsigned char at[8192];
    size_t size;
} bytes;

static const bytes *bytes_of(const char *file)
{
    static bytes content;
    FILE *stream = fopen(file, "rb");
    EXPECT(stream);
    content.size = fread(content.at, 1, sizeof content.at, stream);
    EXPECT(feof(stream) && fclose(stream) == 0);
    return &content;
}

static bool holds(const bytes *content, const void *part, size_t size)
{
    for (size_t i = 0; i + size <= content->size; i++)
        if (memcmp(content->at + i, part, size) == 0)
            return true;
    return false;
}

static void open_map(void)
{
    cw_map *map;
    OK(cw_map_read(MAP, &map, &error));
    cw_map_def def = CW_MAP_DEF_INIT;
    cw_map_get_def(map, &def);
    EXPECT(def.cell_size == 0.125 && def.range == 3 && def.depth_error == 0.015);
    EXPECT(def.depth_growth == 0.004 && def.pixel_error == 0.5 && def.position_error == 0.005);
    EXPECT(def.rotation_error == 0.002 && def.clear_after == 4);
    cw_map_info info = CW_MAP_INFO_INIT;
    cw_map_get_info(map, &info);
    EXPECT(info.free_volume == 521 / 512.0 && info.occupied_volume == 404 / 512.0);
    EXPECT(cw_map_cell_at(map, LIST(0, 0, 1)) == CW_CELL_FREE);
    EXPECT(cw_map_cell_at(map, LIST(-0.82, 0, 1.7)) == CW_CELL_OCCUPIED);
    EXPECT(cw_map_cell_at(map, LIST(0, 0, 2.5)) == CW_CELL_UNKNOWN);

    /* The file has its bricks as the API does, after 80 bytes. */
    cw_map_brick *bricks;
    size_t count;
    OK(cw_map_get_bricks(map, &bricks, &count, &error));
    EXPECT(count == 12 && memcmp(bricks, bytes_of(MAP)->at + 80, count * sizeof *bricks) == 0);
    free(bricks);
    cw_map_destroy(map);
}

/* Loading tests the fingerprints too. With no new samples, a path can only use stored nodes. */
static void open_roadmap(const char *file, cw_checker *checker, size_t edges, double upper,
                         const double *start, const double *goal)
{
    cw_roadmap *roadmap;
    OK(cw_roadmap_load(checker, file, &roadmap, &error));
    cw_roadmap_info info = CW_ROADMAP_INFO_INIT;
    cw_roadmap_get_info(roadmap, &info);
    EXPECT(info.nodes == 24 && info.edges == edges && info.volume_upper[0] == upper);

    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = start;
    request.goal = goal;
    request.parameters = &(cw_plan_parameter){"samples", 1};
    request.parameter_count = 1;
    request.simplify = false;
    request.time_limit = INFINITY;
    cw_plan *plan;
    OK(cw_roadmap_plan(roadmap, &request, &plan, &error));
    cw_plan_info found = CW_PLAN_INFO_INIT;
    cw_plan_get_info(plan, &found);
    EXPECT(found.outcome == CW_PLAN_SOLVED);
    EXPECT((found.state_count == 2) == (check(checker, start, goal).verdict == CW_VERDICT_FREE));
    const size_t dof = cw_robot_dof(cw_checker_robot(checker));
    for (size_t i = 1; i + 1 < found.state_count; i++)
        EXPECT(holds(bytes_of(file), cw_plan_states(plan) + i * dof, dof * sizeof(double)));
    cw_plan_destroy(plan);
    cw_roadmap_destroy(roadmap);
    cw_checker_destroy(checker);
}

void use_stored_files(void)
{
    open_map();
    open_roadmap("../stored/rigid.roadmap", block_in("wall.obj"), 93, 1.5, AT(-1, 0, 0),
                 AT(1, 0, 0));
    open_roadmap("../stored/arm.roadmap", arm_and_post(), 80, 0, LIST(-1, 0), LIST(1, 0));
    open_roadmap("../stored/map.roadmap", block_in(MAP), 86, 0.5, AT(0, 0, 1.1), AT(0, 0, 1.4));
}
