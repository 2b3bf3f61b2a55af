#define CW_ARM
#define CW_DOUBLE
#include "proof/recording.h"
