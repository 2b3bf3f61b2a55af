/* A proof's bytes, as they are written. */
#ifndef CW_PROOF_RECORD_BYTES_H
#define CW_PROOF_RECORD_BYTES_H

#include <clearway/proof.h>

struct cw_proof {
    uint8_t *bytes;
    size_t size, capacity;
    bool out_of_memory; /* once set, nothing more is written */
};

/* Appends the `width` low bytes of a number, the lowest first. */
void cw_proof_put(cw_proof *proof, uint64_t number, size_t width);

/* Overwrites the four bytes at `offset`. */
void cw_proof_amend(cw_proof *proof, size_t offset, uint32_t number);

void cw_proof_put_float(cw_proof *proof, float number);

void cw_proof_put_double(cw_proof *proof, double number);

#endif
