/* A snapshot is built from the one before it. */
#include "mapping.h"

#include "base/checksum.h"
#include "shape/map_shape.h"
#include "shape/shape.h"
#include "support/random.h"

enum {
    SIDE = 5, /* bricks */
    CELLS = 8 * SIDE,
    FIRST = -3
};

typedef uint8_t grid[CELLS][CELLS][CELLS];

/* Half of the boxes are single cells, and some wipe whole bricks. */
static void paint_box(grid cells, uint64_t *seed)
{
    const uint8_t value = random_bits(seed) % 3;
    const int most = random_bits(seed) % 2 ? 1 : 24;
    int low[3], size[3];
    for (int k = 0; k < 3; k++) {
        size[k] = 1 + (int)(random_bits(seed) % most);
        low[k] = (int)(random_bits(seed) % (CELLS + 1 - size[k]));
    }
    for (int z = low[2]; z < low[2] + size[2]; z++)
        for (int y = low[1]; y < low[1] + size[1]; y++)
            memset(&cells[z][y][low[0]], value, size[0]);
}

static void set_cells(cw_map *map, grid cells)
{
    static cw_map_brick bricks[SIDE * SIDE * SIDE];
    for (int i = 0; i < COUNT(bricks); i++) {
        const int at[3] = {i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE};
        for (int k = 0; k < 3; k++)
            bricks[i].at[k] = at[k] + FIRST;
        for (int row = 0; row < 64; row++)
            memcpy(bricks[i].cells[row / 8][row % 8],
                   &cells[8 * at[2] + row / 8][8 * at[1] + row % 8][8 * (size_t)at[0]], 8);
    }
    ASSERT_OK(cw_map_set_bricks(map, bricks, COUNT(bricks), &error));
}

static int value_at(grid cells, int x, int y, int z)
{
    return x >= 0 && y >= 0 && z >= 0 && x < CELLS && y < CELLS && z < CELLS ? cells[z][y][x]
                                                                             : CW_CELL_UNKNOWN;
}

/* Counts the cells that a piece covers though they are not of its kind, and those that none covers
 * though they must block. */
static int wrong_cells(const cw_shape *shape, grid cells, cw_unknown unknown)
{
    static bool covered[CELLS + 16][CELLS + 16][CELLS + 16];
    memset(covered, 0, sizeof covered);
    int wrong = 0;
    for (size_t i = 0; i < shape->piece_count; i++) {
        const cw_piece *piece = &shape->tree.pieces[i];
        int low[3], high[3];
        for (int k = 0; k < 3; k++) {
            low[k] = (int)(piece->centre[k] - piece->vertex[k][k]) - 8 * FIRST;
            high[k] = (int)(piece->centre[k] + piece->vertex[k][k]) - 8 * FIRST;
        }
        for (int z = low[2]; z < high[2]; z++)
            for (int y = low[1]; y < high[1]; y++)
                for (int x = low[0]; x < high[0]; x++) {
                    covered[z + 8][y + 8][x + 8] = true;
                    wrong +=
                        value_at(cells, x, y, z) !=
                        (piece->kind == CW_PIECE_OCCUPIED ? CW_CELL_OCCUPIED : CW_CELL_UNKNOWN);
                }
    }
    for (int z = -1; z <= CELLS; z++)
        for (int y = -1; y <= CELLS; y++)
            for (int x = -1; x <= CELLS; x++) {
                const int own = value_at(cells, x, y, z);
                if (covered[z + 8][y + 8][x + 8] || own == CW_CELL_FREE)
                    continue;
                wrong += unknown == CW_UNKNOWN_IS_FREE && own == CW_CELL_OCCUPIED;
                for (int d = -1; unknown == CW_UNKNOWN_BLOCKS && d <= 1; d += 2)
                    wrong += value_at(cells, x + d, y, z) == CW_CELL_FREE ||
                             value_at(cells, x, y + d, z) == CW_CELL_FREE ||
                             value_at(cells, x, y, z + d) == CW_CELL_FREE;
            }
    return wrong;
}

/* Counts the pieces that the tree leads to through boxes that all hold them. */
static size_t pieces_held(const cw_tree *tree, const cw_box *box, const double lower[3],
                          const double upper[3])
{
    double low[3], high[3];
    for (int k = 0; k < 3; k++) {
        double half = 0;
        for (int i = 0; i < 3; i++)
            half += box->side[i].half * box->side[i].axis[k];
        low[k] = fmax(lower[k], tree->centre[k] + box->centre[k] - half);
        high[k] = fmin(upper[k], tree->centre[k] + box->centre[k] + half);
    }
    size_t count = box_count(box) == 0;
    for (int k = 0; count && k < 3; k++) {
        const cw_piece *piece = &tree->pieces[box_first(box)];
        count = piece->centre[k] - piece->vertex[k][k] >= low[k] &&
                piece->centre[k] + piece->vertex[k][k] <= high[k];
    }
    for (uint32_t i = 0; i < box_count(box); i++)
        count += pieces_held(tree, tree->boxes + box_first(box) + i, low, high);
    return count;
}

static void assert_as_if_new(const cw_shape *shape)
{
    cw_shape *anew;
    ASSERT_OK(cw_shape_of_bricks(shape->contents.bricks, shape->contents.count, 1,
                                 shape->contents.unknown_is_free, &anew, &error));
    ck_assert(anew->piece_count == shape->piece_count && anew->box_count == shape->box_count);
    if (shape->piece_count > 0) {
        ck_assert(cw_checksum(0, anew->tree.pieces, shape->piece_count * sizeof(cw_piece)) ==
                  cw_checksum(0, shape->tree.pieces, shape->piece_count * sizeof(cw_piece)));
        ck_assert(cw_checksum(0, anew->tree.boxes, shape->box_count * sizeof(cw_box)) ==
                  cw_checksum(0, shape->tree.boxes, shape->box_count * sizeof(cw_box)));
        ck_assert_uint_eq(
            pieces_held(&shape->tree, shape->tree.boxes, POINT(-99, -99, -99), POINT(99, 99, 99)),
            shape->piece_count);
    }
    cw_shape_release(anew);
}

START_TEST(each_snapshot_walls_in_the_cells_as_they_are_now)
{
    static grid cells;
    memset(cells, _i / 2 ? CW_CELL_FREE : CW_CELL_UNKNOWN, sizeof cells);
    const cw_unknown unknown = _i % 2;
    uint64_t seed = _i;
    cw_map_def def = CW_MAP_DEF_INIT;
    def.cell_size = 1;
    cw_map *map = map_of(&def);
    for (int step = 0; step < 100; step++) {
        paint_box(cells, &seed);
        set_cells(map, cells);
        cw_shape *shape;
        ASSERT_OK(cw_map_snapshot(map, unknown, &shape, &error));
        if (memchr(cells, CW_CELL_FREE, sizeof cells))
            ck_assert_int_eq(wrong_cells(shape, cells, unknown), 0);
        assert_as_if_new(shape);
        cw_shape_release(shape);
    }
    cw_map_destroy(map);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_snapshot_walls_in_the_cells_as_they_are_now, 0, 4);
}
