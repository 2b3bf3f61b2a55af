#define CW_AVX2
#include "track/band.c" /* NOLINT(bugprone-suspicious-include): one source, two targets */
