#define CW_AVX2
#include "cert/screen.c" /* NOLINT(bugprone-suspicious-include): one source, two targets */
