/* The values of the faulty plugin's parameter `fault`. */
#ifndef TESTS_PLANNERS_FAULTY_PLUGIN_H
#define TESTS_PLANNERS_FAULTY_PLUGIN_H

typedef enum plugin_fault {
    FAULT_COLLIDES,
    FAULT_NO_ANSWER,
    FAULT_ONE_STATE,
    FAULT_WRONG_START,
    FAULT_WRONG_GOAL,
    FAULT_NAN,
    FAULT_LONG_QUATERNION,
    FAULT_OUT_OF_BOUNDS,
    FAULT_UNDECLARED_PARAMETER,
    FAULT_BAD_FIGURE,
    FAULT_FAILS_AS_OK,
    FAULT_COUNT
} plugin_fault;

#endif
