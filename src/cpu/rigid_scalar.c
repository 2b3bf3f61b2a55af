#include "cpu/quick_walk.h"
