/* All the data of a page, for the command and for the Python package. */
#include "cli/view/view.h"

#include "cli/arm.h"
#include "cli/rest.h"

/* No file says which way is up. Rooms are lower than they are wide; the page can overrule this. */
static const char *guess_up(const cw_checker *checker)
{
    const cw_robot *robot = cw_checker_robot(checker);
    double lower[3], upper[3];
    if (cli_is_arm(robot) || cw_robot_motion(robot) == CW_MOTION_PLANAR ||
        !cw_world_get_bounds(cw_checker_world(checker), lower, upper))
        return "z";
    return upper[1] - lower[1] < upper[2] - lower[2] ? "y" : "z";
}

static const char *overall_verdict(const json_t *segments)
{
    const char *overall = cw_verdict_name(CW_VERDICT_FREE);
    for (size_t i = 0; i < json_array_size(segments); i++) {
        const json_t *segment = json_array_get(segments, i);
        if (json_object_get(segment, "hit"))
            return cw_verdict_name(CW_VERDICT_BLOCKED);
        if (json_object_get(segment, "witness"))
            overall = cw_verdict_name(CW_VERDICT_UNDECIDED);
    }
    return overall;
}

static void add_assumptions(json_t *data, const cw_assumptions *assumptions)
{
    json_t *sentences = json_array();
    const char *sentence;
    for (size_t i = 0; (sentence = cw_assumptions_sentence(assumptions, i)); i++)
        (void)json_array_append_new(sentences, cli_json_text(sentence));
    cli_json_set(data, "assumptions", sentences);
    cli_json_set(data, "assumptionsSummary", cli_json_text(cw_assumptions_summary(assumptions)));
}

cw_status view_add_scene(json_t *data, const view_scene *scene, cw_error *error)
{
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(scene->checker, &info);
    cli_json_set(data, "name", cli_json_text(scene->name));
    cli_json_set(data, "subject", cli_json_text(scene->subject));
    cli_json_set(data, "timed", json_boolean(scene->motion.trajectory));
    cli_json_set(data, "track", json_array());
    cli_json_set(data, "up", json_string(guess_up(scene->checker)));
    cli_json_set(data, "margin", json_real(info.margin));
    cli_json_set(data, "selfMargin", json_real(info.self_margin));
    cli_json_set(data, "rests", cli_rests_json(cw_checker_robot(scene->checker)));
    add_assumptions(data, scene->assumptions);
    view_add_joints(data, &scene->motion);
    CW_TRY(view_add_bodies(data, scene->checker, error));
    CW_TRY(view_add_frames(data, scene->checker, &scene->motion, error));
    cli_json_set(data, "verdict", json_string(overall_verdict(json_object_get(data, "segments"))));
    return CW_OK;
}
