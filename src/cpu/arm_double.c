#define CW_ARM
#define CW_DOUBLE
#include "cpu/answering.h"
