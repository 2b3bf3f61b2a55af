#define CW_AVX2
#include "depth/rows.c" /* NOLINT(bugprone-suspicious-include): one source, two targets */
