/* A body's pieces in the proof's order, and how far a range of them reaches in a direction. */
#include "proof/verify/run.h"

/* The order is halved again and again. Each range that arises is a node, and has a box. */
box *box_of(const body *b, range node)
{
    return &b->boxes[node.end - node.begin == 1 ? 2 * node.begin : 2 * half_of(node, 0).end - 1];
}

box joined(box a, box b)
{
    for (int k = 0; k < 3; k++) {
        a.low[k] = fmin(a.low[k], b.low[k]);
        a.high[k] = fmax(a.high[k], b.high[k]);
    }
    return a;
}

vector box_points(const box *b)
{
    return (vector){{between(b->low[0], b->high[0]), between(b->low[1], b->high[1]),
                     between(b->low[2], b->high[2])}};
}

box triangle_box(const body *b, size_t triangle)
{
    double(*c)[3] = b->corners[triangle];
    box bounds;
    for (int k = 0; k < 3; k++) {
        bounds.low[k] = fmin(fmin(c[0][k], c[1][k]), c[2][k]);
        bounds.high[k] = fmax(fmax(c[0][k], c[1][k]), c[2][k]);
    }
    return bounds;
}

/* How far a primitive reaches from its centre, either way along a direction in its own frame. */
static real primitive_reach(const cw_primitive *p, vector d)
{
    for (int k = 0; k < 3; k++)
        d.at[k] = size_of(d.at[k]);
    if (p->kind == CW_PRIMITIVE_BOX)
        return mul(exact(0.5), dot(d, vector_of(p->size)));
    const real along = mul(mul(exact(0.5), exact(p->size[1])), d.at[2]);
    if (p->kind == CW_PRIMITIVE_CYLINDER)
        d.at[2] = exact(0);
    return add(along, mul(exact(p->size[0]), length(d)));
}

static box piece_box(const body *b, size_t place)
{
    if (b->corners)
        return triangle_box(b, b->order[place]);
    box bounds;
    if (b->cells) {
        const real size = exact(b->contents.cell_size);
        for (int k = 0; k < 3; k++) {
            bounds.low[k] = lower(mul(size, exact(b->cells[place][0][k])));
            bounds.high[k] = upper(mul(size, exact(b->cells[place][1][k])));
        }
        return bounds;
    }
    const cw_primitive *p = &b->contents.primitives[b->order[place]];
    frame pose;
    if (p->kind != CW_PRIMITIVE_SPHERE)
        pose = frame_of(p->pose);
    for (int k = 0; k < 3; k++) {
        const real reach =
            p->kind == CW_PRIMITIVE_SPHERE ? exact(p->size[0]) : primitive_reach(p, pose.rows[k]);
        const real centre = exact(p->pose[k]);
        bounds.low[k] = lower(sub(centre, reach));
        bounds.high[k] = upper(add(centre, reach));
    }
    return bounds;
}

static box fill_boxes(body *b, range node)
{
    return *box_of(b, node) = node.end - node.begin == 1 ? piece_box(b, node.begin)
                                                         : joined(fill_boxes(b, half_of(node, 0)),
                                                                  fill_boxes(b, half_of(node, 1)));
}

static void read_cells(run *r, body *b)
{
    b->cells = allocate(r, b->count, sizeof *b->cells);
    for (size_t i = 0; i < b->count; i++) {
        b->seeds[i] = true;
        for (int k = 0; k < 6; k++)
            b->cells[i][k / 3][k % 3] = (int32_t)read_number(r, 4);
        for (int k = 0; k < 3; k++)
            if (b->cells[i][0][k] >= b->cells[i][1][k])
                reject(r, "pieces", "box %zu of '%s' is empty", i, b->name);
    }
}

static void read_indices(run *r, body *b)
{
    const size_t given = b->contents.count;
    bool *listed = allocate(r, given, sizeof *listed),
         *seeded = allocate(r, given, 3 * sizeof *seeded);
    b->order = allocate(r, b->count, sizeof *b->order);
    for (size_t i = 0; i < b->count; i++) {
        const size_t piece = b->order[i] = (uint32_t)read_number(r, 4);
        if (piece >= given)
            reject(r, "pieces", "'%s' has no piece %zu", b->name, piece);
        const size_t group = b->corners ? (size_t)b->group[piece] : piece;
        listed[b->corners ? (size_t)b->twin[piece] : piece] = true;
        b->seeds[i] = !seeded[group];
        seeded[group] = true;
    }
    for (size_t piece = 0; piece < given; piece++)
        if (!listed[b->corners ? (size_t)b->twin[piece] : piece])
            note_missing(r, "pieces", "piece %zu of '%s' is left out", piece, b->name);
}

void read_order(run *r, body *b)
{
    b->count = read_number(r, 4);
    if (b->count > r->left / 4)
        reject(r, "format", "the proof is cut short");
    b->seeds = allocate(r, b->count, sizeof *b->seeds);
    b->boxes = allocate(r, b->count, 2 * sizeof *b->boxes);
    if (b->contents.kind == CW_SHAPE_MESH) {
        b->corners = allocate(r, b->contents.count, sizeof *b->corners);
        cw_shape_get_triangles(b->shape, (double *)b->corners);
        study_mesh(r, b);
    }
    if (b->contents.kind == CW_SHAPE_MAP)
        read_cells(r, b);
    else
        read_indices(r, b);
    if (b->count > 0)
        fill_boxes(b, (range){0, b->count});
    if (b->cells)
        confirm_cells_covered(r, b);
}

/* The smallest node below `node` that holds all that it has of `pieces`. */
static range narrowed(range node, range pieces)
{
    while (node.end - node.begin > 1) {
        const size_t middle = half_of(node, 0).end;
        if (pieces.begin < middle && middle < pieces.end)
            break;
        node = half_of(node, pieces.begin >= middle);
    }
    return node;
}

box box_round(const body *b, range node, range pieces)
{
    node = narrowed(node, pieces);
    if (pieces.begin <= node.begin && node.end <= pieces.end)
        return *box_of(b, node);
    return joined(box_round(b, half_of(node, 0), pieces), box_round(b, half_of(node, 1), pieces));
}

static double upper_or_infinity(real x)
{
    const double bound = upper(x);
    return isnan(bound) ? HUGE_VAL : bound;
}

/* For one piece this is tight, and for more it is their box's. */
static double node_upper(const body *b, range node, const vector *d)
{
    if (node.end - node.begin > 1 || b->cells)
        return upper_or_infinity(dot(*d, box_points(box_of(b, node))));
    const size_t piece = b->order[node.begin];
    if (b->corners) {
        double most = -HUGE_VAL;
        for (int i = 0; i < 3; i++)
            most = fmax(most, upper_or_infinity(dot(*d, vector_of(b->corners[piece][i]))));
        return most;
    }
    const cw_primitive *p = &b->contents.primitives[piece];
    vector own = *d;
    if (p->kind != CW_PRIMITIVE_SPHERE) {
        const frame pose = frame_of(p->pose);
        own = turn_back(&pose, own);
    }
    return upper_or_infinity(add(dot(*d, vector_of(p->pose)), primitive_reach(p, own)));
}

/* Tightens a node's `bound`, until it is under `enough` or is that of a piece. */
static double tightened(const body *b, range node, range pieces, const vector *d, double bound,
                        double enough)
{
    if (bound < enough || node.end - node.begin == 1)
        return bound;
    const range halves[2] = {narrowed(half_of(node, 0), pieces),
                             narrowed(half_of(node, 1), pieces)};
    const double bounds[2] = {node_upper(b, halves[0], d), node_upper(b, halves[1], d)};
    const int far = bounds[1] > bounds[0];
    const double first = tightened(b, halves[far], pieces, d, bounds[far], enough);
    if (bounds[!far] <= first)
        return first;
    return fmax(first, tightened(b, halves[!far], pieces, d, bounds[!far], fmax(enough, first)));
}

/* No point x of the pieces has a larger direction . x. The bound is tight, or is under `enough`. */
double extent_upper(const body *b, range pieces, const vector *direction, double enough)
{
    const range node = narrowed((range){0, b->count}, pieces);
    return tightened(b, node, pieces, direction, node_upper(b, node, direction), enough);
}

/* Any point would do. One off the piece's corners and axes seldom lines up with another's edges. */
vector point_in_piece(const body *b, size_t place)
{
    static const double odd[3] = {0.1173, 0.1931, 0.2719};
    vector x;
    if (b->cells) {
        for (int k = 0; k < 3; k++)
            x.at[k] = mul(exact(b->contents.cell_size), exact(b->cells[place][0][k] + odd[k]));
        return x;
    }
    if (b->corners) {
        double(*c)[3] = b->corners[b->order[place]];
        x = vector_of(c[2]);
        for (int i = 0; i < 2; i++)
            x = plus(x, times(exact(odd[i]), minus(vector_of(c[i]), vector_of(c[2]))));
        return x;
    }
    const cw_primitive *p = &b->contents.primitives[b->order[place]];
    const double *size = p->size;
    const double round[3] = {size[0], size[0], size[p->kind == CW_PRIMITIVE_CYLINDER]};
    for (int k = 0; k < 3; k++)
        x.at[k] = mul(exact(odd[k]), exact(p->kind == CW_PRIMITIVE_BOX ? size[k] : round[k]));
    const frame pose = frame_of(p->pose);
    return carry(&pose, x);
}
