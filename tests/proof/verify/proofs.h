/* Proofs for the verifier's tests: recorded by the engine, or written by hand. */
#ifndef TESTS_PROOF_VERIFY_PROOFS_H
#define TESTS_PROOF_VERIFY_PROOFS_H

#include "proof/verify/verify.h"
#include "support/queries.h"

typedef struct test_proof {
    size_t size;
    uint8_t bytes[1 << 16];
} test_proof;

void record(test_proof *proof, const verify_claim *claim);

/* Appends a little-endian number. */
void put(test_proof *proof, uint64_t number, size_t bytes);

/* Starts a proof of one segment between two bodies, with their pieces in the order given. */
void put_start(test_proof *proof, uint32_t first_pieces, uint32_t second_pieces, uint32_t ways);

/* Starts a way with one tree, of bodies 0 and 1. Only the last winding may be other than 0. */
void put_way(test_proof *proof, size_t dof, int64_t last_winding);

/* A leaf whose direction is fixed in body 0 or 1. */
void put_leaf(test_proof *proof, int fixed, const double direction[3]);

/* The step that fails, or "verified". */
const char *outcome(const verify_claim *claim, const test_proof *proof);

#define ASSERT_OUTCOME(claim, proof, expected) ck_assert_str_eq(outcome(claim, proof), expected)

/* Releases the claim's robot and world. */
void release_claim(const verify_claim *claim);

#endif
