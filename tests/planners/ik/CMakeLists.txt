clearway_test(ik SOURCES test_ik.c chain.c
              LIBRARIES test_queries clearway_oracle clearway_planners_static)
clearway_test(planner_goals SOURCES test_goals.c chain.c
              LIBRARIES test_queries clearway_oracle clearway_planners_static)
