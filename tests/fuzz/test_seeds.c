/* Makes the seeds that are not text, and runs each harness over its seeds. */
#include "harnesses.h"
#include "io/frames/images.h"
#include "io/mesh/samples.h"
#include "io/text.h"
#include "scenery.h"

#include <clearway/io.h>
#include <clearway/proof.h>
#include <clearway/roadmap.h>

#include <glob.h>
#include <lzf.h>
#include <sys/stat.h>

static void put_bytes(const char *file, const char *heading, const void *bytes, size_t size)
{
    FILE *stream = fopen(file, "wb");
    ck_assert(stream && fputs(heading, stream) >= 0 && fwrite(bytes, 1, size, stream) == size &&
              fclose(stream) == 0);
}

static void make_meshes(void)
{
    static const char *const names[SQUARE_COUNT] = {
        "obj-square.obj", "stl-text.stl",   "stl-binary.stl",   "ply-text.ply",  "ply-little.ply",
        "ply-big.ply",    "dae-square.dae", "gltf-square.gltf", "glb-square.glb"};
    for (int i = 0; i < SQUARE_COUNT; i++) {
        const sample square = square_sample(i);
        put_bytes(names[i], "", square.bytes, square.size);
    }
}

#define PCD "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\nWIDTH 6\nHEIGHT 1\nPOINTS 6\nDATA "

static void make_clouds(void)
{
    static const float points[18] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1, 2, 1, 1};
    uint32_t packed[32] = {0, sizeof points};
    packed[0] = lzf_compress(points, sizeof points, packed + 2, sizeof packed - 8);
    put_bytes("pcd-binary.pcd", PCD "binary\n", points, sizeof points);
    put_bytes("pcd-packed.pcd", PCD "binary_compressed\n", packed, 8 + packed[0]);
    put_bytes("points-binary.ply",
              "ply\nformat binary_little_endian 1.0\nelement vertex 6\nproperty float x\n"
              "property float y\nproperty float z\nend_header\n",
              points, sizeof points);
}

/* A chain of first children, which ends in a free cell and an occupied one. */
static void make_octomaps(void)
{
    uint8_t binary[16][2] = {{0}}, full[18][5] = {{0}};
    for (int i = 0; i < 16; i++) {
        binary[i][0] = i < 15 ? 3 : 9;
        full[i][4] = i < 15 ? 1 : 3;
    }
    full[16][3] = 0xc0; /* log odds of -2 */
    put_bytes("octomap-binary.bt",
              "# Octomap OcTree binary file\nid OcTree\nsize 18\nres 0.1\ndata\n", binary,
              sizeof binary);
    put_bytes("octomap-full.bt", "# Octomap OcTree file\nid OcTree\nsize 18\nres 0.1\ndata\n", full,
              sizeof full);
}

static void make_images(void)
{
    static const uint16_t samples[FRAME_SIDE * FRAME_SIDE * 3] = {1000, 0, 2000, 65535};
    static const char *const files[] = {"png-depth.png", "timed/1.0.png", "timed/1.15.png",
                                        "numbered/1.png", "numbered/2.png"};
    (void)mkdir("timed", 0777);
    (void)mkdir("numbered", 0777);
    (void)mkdir("lone", 0777);
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        put_depth(files[i], FRAME_SIDE, FRAME_SIDE, samples);
    put_png("png-colour.png", FRAME_SIDE, FRAME_SIDE, 8, PNG_COLOR_TYPE_RGB_ALPHA, samples);
}

static void make_package(void)
{
    const sample square = square_sample(0);
    (void)mkdir("packaged", 0777);
    put_bytes("packaged/square.obj", "", square.bytes, square.size);
    put_bytes("packaged/arm.urdf",
              "<robot name='arm'><link name='base'/><link name='plate'><collision><geometry>"
              "<mesh filename='package://plates/square.obj'/></geometry></collision></link>"
              "<joint name='turn' type='continuous'><parent link='base'/><child link='plate'/>"
              "</joint></robot>",
              "", 0);
}

/* A fault leaves its frames behind. */
static void empty_the_named_folder(void)
{
    glob_t left;
    (void)mkdir("named", 0777);
    if (glob("named/*", 0, NULL, &left) != 0)
        return;
    for (size_t i = 0; i < left.gl_pathc; i++)
        ck_assert_int_eq(unlink(left.gl_pathv[i]), 0);
    globfree(&left);
}

static void make_expiring_map(void)
{
    cw_map_def def = CW_MAP_DEF_INIT;
    def.max_age = 2;
    cw_map *map;
    ASSERT_OK(cw_map_create(&def, &map, &error));
    ASSERT_OK(cw_map_declare_free_at(map, (const double[]){0, 0, 0},
                                     (const double[]){0.3, 0.3, 0.3}, 1, &error));
    ASSERT_OK(cw_map_write(map, "map-expiring.cwmap", &error));
    cw_map_destroy(map);
}

static void make_stored_files(void)
{
    const scenery *all = the_scenery();
    ASSERT_OK(cw_map_write(all->map, "map-room.cwmap", &error));
    make_expiring_map();

    cw_roadmap_def def = CW_ROADMAP_DEF_INIT;
    def.volume_lower = (const double[]){0, -3, -1};
    def.volume_upper = (const double[]){4, 3, 1};
    cw_roadmap_growth growth = CW_ROADMAP_GROWTH_INIT;
    growth.nodes = 8;
    growth.neighbours = 3;
    cw_roadmap *roadmap;
    ASSERT_OK(cw_roadmap_create(all->checkers[RIGID], &def, &roadmap, &error));
    ASSERT_OK(cw_roadmap_grow(roadmap, &growth, &error));
    ASSERT_OK(cw_roadmap_save(roadmap, "roadmap-room.roadmap", &error));
    cw_roadmap_destroy(roadmap);

    for (int i = 0; i < ROBOT_COUNT; i++) {
        const verify_claim *path = &all->blocked_paths[i];
        cw_proof *proof;
        ASSERT_FAILS(cw_proof_record(all->checkers[i], path->states, path->count, &proof, &error),
                     CW_ERROR_ARGUMENT, "blocked");
        path = &all->free_paths[i];
        ASSERT_OK(cw_proof_record(all->checkers[i], path->states, path->count, &proof, &error));
        size_t size;
        const uint8_t *bytes = cw_proof_bytes(proof, &size);
        put_bytes(i == ARM ? "proof-arm.proof" : "proof-rigid.proof", "", bytes, size);
        cw_proof_destroy(proof);
    }
}

static void set_the_stage(void)
{
    ck_assert_int_eq(chdir(STAGE), 0);
    make_meshes();
    make_clouds();
    make_octomaps();
    make_images();
    make_package();
    empty_the_named_folder();
    make_stored_files();
}

START_TEST(a_harness_accepts_its_seeds_and_refuses_an_empty_file)
{
    const harness *which = &harnesses[_i];
    char pattern[32];
    glob_t seeds;
    cw_error fault;
    (void)snprintf(pattern, sizeof pattern, "%s-*", which->name);
    ck_assert_msg(glob(pattern, 0, NULL, &seeds) == 0, "there is no %s", pattern);
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        cw_file seed;
        ASSERT_OK(cw_file_read(seeds.gl_pathv[i], &seed, &error));
        if (which->seal) /* a wrong checksum must not stop it */
            seed.bytes[seed.size - 1] ^= 1;
        ck_assert_msg(run_harness(which, (const uint8_t *)seed.bytes, seed.size, &fault) == CW_OK,
                      "%s: %s", seed.path, fault.message);
        cw_file_free(&seed);
    }
    globfree(&seeds);
    ck_assert_int_ne(run_harness(which, (const uint8_t *)"", 0, &fault), CW_OK);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_the_stage, NULL);
    tcase_add_loop_test(tests, a_harness_accepts_its_seeds_and_refuses_an_empty_file, 0,
                        (int)harness_count);
}
