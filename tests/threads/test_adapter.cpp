/* One OMPL adapter, called from several threads while another changes the world. */
#include "ompl/scene.hpp"

#include <thread>

START_TEST(threads_agree_with_one)
{
    const Scene scene(SE3);
    std::vector<State> states(1000, State(scene.information));
    for (State &state : states)
        state.random();
    const auto check_all = [&](std::vector<bool> &verdicts) {
        for (size_t i = 1; i < states.size(); i++)
            verdicts.push_back(
                scene.information->checkMotion(states[i - 1].get(), states[i].get()));
    };
    std::vector<bool> alone, together[4];
    check_all(alone);

    /* This object stays out of the robot's reach. */
    double pose[] = {0, 0, 6, 0, 0, 0, 1};
    add_object(scene.world, "bird", mesh_def(&scene.rod), pose);
    std::vector<std::thread> threads;
    for (auto &verdicts : together)
        threads.emplace_back(check_all, std::ref(verdicts));
    cw_status status = CW_OK;
    for (int move = 0; move < 1000 && status == CW_OK; move++) {
        pose[0] = move % 3;
        status = cw_world_move(scene.world, "bird", pose, nullptr);
        std::this_thread::yield();
    }
    for (std::thread &thread : threads)
        thread.join();

    ck_assert_int_eq(status, CW_OK);
    for (const auto &verdicts : together)
        ck_assert(verdicts == alone);
    ck_assert_int_eq(scene.adapter->lastError().status, CW_OK);
    ck_assert_uint_eq(scene.information->getCheckedMotionCount(), 5 * alone.size());
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, threads_agree_with_one);
}
