#define CW_AVX2
#include "certificate/hold.c" /* NOLINT(bugprone-suspicious-include): one source, two targets */
