#define CW_ARM
#define CW_DOUBLE
#include "proof/record/recording.h"
