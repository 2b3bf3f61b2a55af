#include "proof/record/bytes.h"

#include <stdlib.h>
#include <string.h>

static void store(uint8_t *to, uint64_t number, size_t width)
{
    for (size_t i = 0; i < width; i++)
        to[i] = (uint8_t)(number >> 8 * i);
}

void cw_proof_put(cw_proof *proof, uint64_t number, size_t width)
{
    if (proof->out_of_memory)
        return;
    if (proof->size + width > proof->capacity) {
        const size_t capacity = 2 * proof->capacity + 1024;
        uint8_t *moved = realloc(proof->bytes, capacity);
        if (!moved) {
            proof->out_of_memory = true;
            return;
        }
        proof->bytes = moved;
        proof->capacity = capacity;
    }
    store(proof->bytes + proof->size, number, width);
    proof->size += width;
}

void cw_proof_amend(cw_proof *proof, size_t offset, uint32_t number)
{
    if (!proof->out_of_memory)
        store(proof->bytes + offset, number, sizeof number);
}

void cw_proof_put_float(cw_proof *proof, float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    cw_proof_put(proof, bits, sizeof bits);
}

void cw_proof_put_double(cw_proof *proof, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    cw_proof_put(proof, bits, sizeof bits);
}

const uint8_t *cw_proof_bytes(const cw_proof *proof, size_t *size)
{
    *size = proof->size;
    return proof->bytes;
}

void cw_proof_destroy(cw_proof *proof)
{
    if (proof)
        free(proof->bytes);
    free(proof);
}
