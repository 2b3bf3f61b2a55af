#define CW_DOUBLE
#include "cpu/answering.h"
