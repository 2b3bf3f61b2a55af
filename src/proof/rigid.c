#define CW_DOUBLE
#include "proof/recording.h"
