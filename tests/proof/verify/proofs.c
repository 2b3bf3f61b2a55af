#include "proofs.h"

#include <clearway/proof.h>

#include <stdlib.h>

void record(test_proof *proof, const verify_claim *claim)
{
    cw_checker *checker = checker_for((cw_robot *)claim->robot, claim->world, claim->margin, 0);
    cw_proof *recorded = NULL;
    ASSERT_OK(cw_proof_record(checker, claim->states, claim->count, &recorded, &error));
    const uint8_t *bytes = cw_proof_bytes(recorded, &proof->size);
    ck_assert_uint_lt(proof->size, sizeof proof->bytes);
    memcpy(proof->bytes, bytes, proof->size);
    cw_proof_destroy(recorded);
    cw_checker_destroy(checker);
}

void put(test_proof *proof, uint64_t number, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        proof->bytes[proof->size++] = (uint8_t)(number >> 8 * i);
}

void put_start(test_proof *proof, uint32_t first_pieces, uint32_t second_pieces, uint32_t ways)
{
    proof->size = 0;
    for (const char *letter = "CWPROOF\n"; *letter; letter++)
        put(proof, (uint64_t)*letter, 1);
    put(proof, 2, 4); /* the version */
    put(proof, 2, 4);
    for (int body = 0; body < 2; body++) {
        const uint32_t pieces = body ? second_pieces : first_pieces;
        put(proof, pieces, 4);
        for (uint32_t i = 0; i < pieces; i++)
            put(proof, i, 4);
    }
    put(proof, 1, 4);
    put(proof, ways, 4);
}

void put_way(test_proof *proof, size_t dof, int64_t last_winding)
{
    for (size_t k = 1; k <= dof; k++)
        put(proof, k == dof ? (uint64_t)last_winding : 0, 8);
    put(proof, 1, 4);
    put(proof, 0, 4);
    put(proof, 1, 4);
}

void put_leaf(test_proof *proof, int fixed, const double direction[3])
{
    put(proof, fixed ? 6 : 5, 1);
    for (int k = 0; k < 3; k++) {
        uint64_t bits;
        memcpy(&bits, &direction[k], sizeof bits);
        put(proof, bits, 8);
    }
}

const char *outcome(const verify_claim *claim, const test_proof *proof)
{
    /* A copy of just the right size lets a sanitizer see any read past the end. */
    uint8_t *bytes = malloc(proof->size ? proof->size : 1);
    ck_assert_ptr_nonnull(bytes);
    memcpy(bytes, proof->bytes, proof->size);
    verify_result result;
    ASSERT_OK(verify_proof(claim, bytes, proof->size, &result, &error));
    free(bytes);
    return result.verified ? "verified" : result.step;
}

void release_claim(const verify_claim *claim)
{
    cw_robot_release((cw_robot *)claim->robot);
    cw_world_release(claim->world);
}
