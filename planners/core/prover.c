/* Each node keeps one certificate to try: its own, or the one that first proved an edge of it.
 * Until then it borrows that of its cell in a coarse grid, through which a new one spreads quickly.
 *
 * One rule decides whether certificates are used. Testing and growing may each waste a share of the
 * steps that the checker has taken, and that share rises with the share of edges that certificates
 * have proved. Steps are counted and not timed, so the same search makes the same choices. */
#include "planners/core/prover.h"

#include "base/array.h"

#include <clearway/certificates.h>

#include <math.h>
#include <string.h>

enum {
    EDGES_A_RECOUNT = 32,
    EDGES_AHEAD = 8, /* whose nodes are fetched early */
    NOTES_IN_CACHE = 1 << 16,
    MOST_THREADS = 4,  /* tests use one, and more than these outrun it, as a device does */
    STEPS_A_SWEEP = 8, /* take about as long as one does */
    GRID_BITS = 12,
    GRID_AXES = 3,
    EDGES_A_BATCH = 1 << 18 /* bounds the memory that their states take */
};

/* The share of the checker's steps that may be wasted: at first, and further once all edges are
 * proved. */
static const double least_share = 0.015;
static const double earned_share = 0.2;

typedef struct note {
    uint32_t certificate;
    bool grown; /* or tried */
} note;

/* The grid spans the first coordinates that have ends. */
typedef struct grid {
    size_t axes;
    uint32_t side;
    double lower[GRID_AXES], cells_a_unit[GRID_AXES];
    uint32_t cells[1 << GRID_BITS];
} grid;

struct cw_prover {
    cw_search *search;
    cw_certificate_use use;
    cw_certificates *set; /* NULL if they are off */
    note *notes;
    size_t note_count, note_capacity;
    grid grid;
    uint64_t edges, proved, failed_tests;
    bool in_batch; /* the checker would share the present edges among its threads */
    bool may_test, may_grow;
    double *states; /* the two ends of each edge of a batch that is left to the checker */
    size_t state_capacity;
};

static void lay_grid(grid *g, const cw_space *space)
{
    memset(g->cells, 0xff, sizeof g->cells); /* CW_NO_INDEX */
    const cw_coordinate *axes = space->coordinates;
    while (g->axes < GRID_AXES && g->axes < space->dof &&
           (axes[g->axes].kind == CW_COORDINATE_POSITION ||
            axes[g->axes].kind == CW_COORDINATE_LIMITED))
        g->axes++;
    for (size_t k = 0; k < g->axes; k++) {
        g->side = 1U << GRID_BITS / g->axes;
        g->lower[k] = axes[k].lower;
        g->cells_a_unit[k] = g->side / (axes[k].upper - axes[k].lower);
    }
}

cw_prover *cw_prover_create(cw_search *search, cw_certificate_use use)
{
    cw_prover *prover = malloc(sizeof *prover);
    if (!prover) {
        cw_search_allocated(search, false);
        return NULL;
    }
    *prover = (cw_prover){.search = search, .use = use};
    if (use == CW_CERTIFICATES_OFF || cw_robot_motion(search->space.robot) == CW_MOTION_JOINTS ||
        search->status != CW_OK)
        return prover;
    search->status = cw_certificates_create(search->checker, &prover->set, search->error);
    if (search->status != CW_OK) {
        free(prover);
        return NULL;
    }
    lay_grid(&prover->grid, &search->space);
    return prover;
}

void cw_prover_destroy(cw_prover *prover)
{
    if (!prover)
        return;
    cw_certificates_destroy(prover->set);
    free(prover->notes);
    free(prover->states);
    free(prover);
}

/* Applies the rule to the work so far. A failed test costs a step, and a proved edge saves two. */
static void recount(cw_prover *prover)
{
    cw_checker_info checker = CW_CHECKER_INFO_INIT;
    cw_certificates_info set = CW_CERTIFICATES_INFO_INIT;
    cw_checker_get_info(prover->search->checker, &checker);
    cw_certificates_get_info(prover->set, &set);
    const double steps = (double)(checker.motions + checker.tree_steps + checker.leaf_steps);
    const uint32_t threads = prover->in_batch ? checker.threads : 1;
    const double hit_rate = (double)prover->proved / (double)prover->edges;
    double budget = (least_share + earned_share * hit_rate) * steps / threads;
    if (prover->use == CW_CERTIFICATES_ALWAYS)
        budget = INFINITY;
    else if (threads > MOST_THREADS || checker.backend == CW_BACKEND_CUDA)
        budget = 0;
    const double spent = (double)(prover->failed_tests + STEPS_A_SWEEP * set.sweeps);
    const double saved = 2.0 * (double)prover->proved / threads;
    prover->may_test = set.count > 0 && budget > 0 && spent - saved < budget;
    prover->may_grow = (double)set.growth_steps < budget;
}

/* Whether the search goes on, with a note for both nodes. */
static bool has_notes(cw_prover *prover, uint32_t a, uint32_t b)
{
    const size_t count = (size_t)(a > b ? a : b) + 1;
    if (count > prover->note_count) {
        note *notes = cw_room_for(prover->notes, &prover->note_capacity, count, sizeof *notes);
        if (!notes)
            return cw_search_allocated(prover->search, false);
        prover->notes = notes;
        while (prover->note_count < count)
            notes[prover->note_count++] = (note){CW_NO_INDEX, false};
    }
    return prover->search->status == CW_OK;
}

static uint32_t *cell_of(cw_prover *prover, const double *state)
{
    grid *g = &prover->grid;
    uint32_t cell = 0;
    for (size_t k = 0; k < g->axes; k++) {
        const double at = (state[k] - g->lower[k]) * g->cells_a_unit[k];
        cell = cell * g->side + (at > 0 ? (at < g->side ? (uint32_t)at : g->side - 1) : 0);
    }
    return &g->cells[cell];
}

static uint32_t certificate_for(cw_prover *prover, uint32_t node, const double *state)
{
    const uint32_t kept = prover->notes[node].certificate;
    return kept != CW_NO_INDEX ? kept : *cell_of(prover, state);
}

/* Gives a node that has none, and its cell likewise, a certificate that has proved its edge. */
static void keep(cw_prover *prover, uint32_t node, const double *state, uint32_t certificate)
{
    if (prover->notes[node].certificate != CW_NO_INDEX)
        return;
    uint32_t *cell = cell_of(prover, state);
    *cell = *cell == CW_NO_INDEX ? certificate : *cell;
    prover->notes[node].certificate = certificate;
}

static bool holds(cw_prover *prover, uint32_t first, const double *from, uint32_t second,
                  const double *to)
{
    cw_search *search = prover->search;
    if ((first == CW_NO_INDEX && second == CW_NO_INDEX) || search->status != CW_OK)
        return false;
    cw_verdict verdict;
    search->status =
        cw_certificates_test(prover->set, first, second, from, to, &verdict, search->error);
    const bool held = verdict == CW_VERDICT_FREE;
    prover->proved += held;
    prover->failed_tests += !held;
    search->info.checks += held;
    return held;
}

/* Among many nodes, fetching an old one's note takes longer than a test. So the newer node's
 * certificate is first tried alone. */
static bool certify(cw_prover *prover, uint32_t from_node, const double *from, uint32_t to_node,
                    const double *to)
{
    if (prover->edges++ % EDGES_A_RECOUNT == 0)
        recount(prover);
    if (!prover->may_test || !has_notes(prover, from_node, to_node))
        return false;
    const uint32_t nodes[2] = {from_node, to_node};
    const double *const states[2] = {from, to};
    const int newer = to_node > from_node, older = !newer;
    uint32_t tried[2];
    tried[newer] = certificate_for(prover, nodes[newer], states[newer]);
    if (holds(prover, tried[newer], from, tried[newer], to)) {
        keep(prover, nodes[newer], states[newer], tried[newer]);
        if (prover->note_count <= NOTES_IN_CACHE)
            keep(prover, nodes[older], states[older], tried[newer]);
        return true;
    }
    tried[older] = certificate_for(prover, nodes[older], states[older]);
    if (tried[older] == tried[newer] || tried[older] == CW_NO_INDEX ||
        !holds(prover, tried[0], from, tried[1], to))
        return false;
    keep(prover, from_node, from, tried[older]);
    keep(prover, to_node, to, tried[older]);
    return true;
}

/* Grows a certificate at one end of an edge that none proved, if the rule allows. */
static void grow_at_edge(cw_prover *prover, uint32_t from_node, const double *from,
                         uint32_t to_node, const double *to)
{
    if (!prover->may_grow || !has_notes(prover, from_node, to_node))
        return;
    note *first = &prover->notes[from_node], *second = &prover->notes[to_node];
    const bool at_first = second->grown || (!first->grown && first->certificate == CW_NO_INDEX);
    note *chosen = at_first ? first : second;
    if (chosen->grown)
        return;
    cw_search *search = prover->search;
    uint32_t certificate;
    search->status =
        cw_certificates_grow(prover->set, at_first ? from : to, 0, &certificate, search->error);
    *chosen = (note){certificate == CW_NO_INDEX ? chosen->certificate : certificate, true};
    if (certificate != CW_NO_INDEX)
        *cell_of(prover, at_first ? from : to) = certificate;
    recount(prover);
}

bool cw_prover_edge_is_free(cw_prover *prover, uint32_t from_node, const double *from,
                            uint32_t to_node, const double *to)
{
    prover->in_batch = false;
    if (prover->set && certify(prover, from_node, from, to_node, to))
        return true;
    if (!cw_search_motion_is_free(prover->search, from, to))
        return false;
    if (prover->set)
        grow_at_edge(prover, from_node, from, to_node, to);
    return true;
}

/* Certifies what it can of some edges, whose verdicts are undecided, and checks the rest. */
static void check_some(cw_prover *prover, const cw_states *nodes, const uint32_t *ends,
                       size_t count, uint8_t *verdicts)
{
    cw_search *search = prover->search;
    const size_t dof = nodes->dof, row = dof * sizeof(double);
    double *states = cw_room_for(prover->states, &prover->state_capacity, count, 2 * row + 1);
    if (!states) {
        cw_search_allocated(search, false);
        return;
    }
    prover->states = states;
    cw_batch batch = CW_BATCH_INIT;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < 2 && i + EDGES_AHEAD < count; k++)
            __builtin_prefetch(cw_states_at(nodes, ends[2 * (i + EDGES_AHEAD) + k]));
        const uint32_t a = ends[2 * i], b = ends[2 * i + 1];
        const double *from = cw_states_at(nodes, a), *to = cw_states_at(nodes, b);
        if (prover->set && certify(prover, a, from, b, to)) {
            verdicts[i] = CW_VERDICT_FREE;
            continue;
        }
        if (prover->set)
            grow_at_edge(prover, a, from, b, to);
        memcpy(states + 2 * batch.count * dof, from, row);
        memcpy(states + (2 * batch.count++ + 1) * dof, to, row);
    }
    if (search->status != CW_OK)
        return;
    batch.from = states;
    batch.to = states + dof;
    batch.stride = 2 * dof;
    batch.verdicts = (uint8_t *)(states + 2 * batch.count * dof);
    search->info.checks += batch.count;
    search->status = cw_check_batch(search->checker, &batch, search->error);
    for (size_t i = 0, next = 0; i < count; i++)
        if (verdicts[i] != CW_VERDICT_FREE)
            verdicts[i] = batch.verdicts[next++];
}

void cw_prover_check_edges(cw_prover *prover, const cw_states *nodes, const uint32_t *ends,
                           size_t count, uint8_t *verdicts)
{
    prover->in_batch = true;
    for (size_t done = 0; done < count; done += EDGES_A_BATCH) {
        const size_t some = count - done < EDGES_A_BATCH ? count - done : EDGES_A_BATCH;
        memset(verdicts + done, CW_VERDICT_UNDECIDED, some);
        if (prover->search->status == CW_OK)
            check_some(prover, nodes, ends + 2 * done, some, verdicts + done);
    }
}
