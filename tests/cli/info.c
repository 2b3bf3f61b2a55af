/* clearway info, and what later commands make of the SRDF that it writes. */
#include "cli/program.h"

#include <jansson.h>

#define BOX(xyz, size)                                                                             \
    "<collision><origin xyz='" xyz "'/><geometry><box size='" size "'/></geometry></collision>"
#define LINK(name, shapes) "<link name='" name "'>" shapes "</link>"
#define JOINT(type, parent, child, rest)                                                           \
    "<joint name='" child "' type='" type "'><parent link='" parent "'/><child link='" child       \
    "'/><axis xyz='0 0 1'/>" rest "</joint>"
#define LIMIT(lower, upper) "<limit lower='" lower "' upper='" upper "' velocity='2'/>"

/* The boom turns in the base's hub, and hits its post at a quarter turn. The pin on the boom is
 * sunk into the hub. The lid rests on the pad until it is raised. The flag stays 0.05 above the
 * boom, unless it is pushed past its limit. */
// clang-format off
static const char hub[] = "<robot name='R&amp;D'>"
    LINK("base", BOX("0 0 -0.07", "0.1 0.1 0.1") BOX("0 0.4 0", "0.05 0.05 0.2"))
    LINK("boom", BOX("0.25 0 0", "0.6 0.04 0.04"))
    LINK("pin", BOX("0 0 -0.04", "0.01 0.01 0.1"))
    LINK("pad", BOX("-2 0 0", "0.1 0.1 0.1"))
    LINK("lid", BOX("-2 0 0.1", "0.1 0.1 0.1"))
    LINK("flag", BOX("0.5 0 0.08", "0.02 0.02 0.02"))
    JOINT("revolute", "base", "boom", LIMIT("-3", "3"))
    JOINT("continuous", "boom", "pin", "")
    JOINT("fixed", "base", "pad", "")
    JOINT("prismatic", "base", "lid", LIMIT("0", "0.5"))
    JOINT("prismatic", "base", "flag", LIMIT("0", "0.1")) "</robot>";

static const char hinge[] = "<robot>"
    LINK("upper", BOX("-0.3 0 0", "0.66 0.04 0.04"))
    LINK("fore", BOX("0.2 0 0", "0.46 0.04 0.04"))
    JOINT("revolute", "upper", "fore", LIMIT("0", "3.2")) "</robot>";

/* Three slides, each from 0 to 1, carry a cube of 0.1. A link between keeps it from being the
 * housing's neighbour. */
#define SLIDE(parent, child, axis)                                                                 \
    "<joint name='" child "' type='prismatic'><parent link='" parent "'/><child link='" child      \
    "'/><axis xyz='" axis "'/>" LIMIT("0", "1") "</joint>"
#define GANTRY(housing) "<robot>"                                                                  \
    LINK("housing", housing) LINK("x", "") LINK("y", BOX("0 0 -2", "0.1 0.1 0.1"))                 \
    LINK("z", BOX("0 0 0", "0.1 0.1 0.1"))                                                         \
    SLIDE("housing", "x", "1 0 0") SLIDE("x", "y", "0 1 0") SLIDE("y", "z", "0 0 1") "</robot>"

/* Four walls leave the cube 2 mm of play each way about x = y = 0.3, where it can go up and down. */
static const char shaft[] = GANTRY(
    BOX("-0.252 0.5 0.5", "1 2 2") BOX("0.852 0.5 0.5", "1 2 2")
    BOX("0.5 -0.252 0.5", "2 1 2") BOX("0.5 0.852 0.5", "2 1 2"));
// clang-format on

static const char mine[] =
    "<?xml version='1.0'?>\n<!-- above -->\n<robot name='mine'>\n<!-- my note -->\n"
    "<group name='g'><joint name='boom'/></group>\n"
    "<virtual_joint name='v' type='fixed' parent_frame='map' child_link='base'/>\n"
    "<disable_collisions link1='boom' link2='base' reason='Never'/>\n"
    "<enable_collisions link1='pin' link2='boom'/>\n</robot>\n";

#define INFO "info --robot hub.urdf "
#define CHECK "check --robot hub.urdf --srdf out.srdf "
#define HEADER "# boom pin lid flag\n"

static void set_up(void)
{
    enter_folder();
    put_text("hub.urdf", hub);
    put_text("hinge.urdf", hinge);
    put_text("mine.srdf", mine);
    put_text("rest", HEADER "0 0 0 0\n");
    put_text("near", HEADER "0 0 0.2 0\n1 2 0.2 0\n");
    put_text("far", HEADER "0 0 0.2 0\n2 0 0.2 0\n");
    put_text("pushed", "0 0 0.2 0  0 0 0.2 -0.08\n");
}

static const struct {
    const char *arguments;
    int status;
    const char *file, *words;
} runs[] = {{INFO, 0, "out", "1  boom  revolute    -3 to 3, at up to 2 rad/s\n   2  pin "},
            {INFO, 0, "out", "meet at their joint:\n  base:boom, only shapes 1:1\n"},
            {INFO, 0, "out", "always touch:\n  base:pin, only shapes 1:1 (not exempt)\n"},
            {INFO, 0, "out", "are checked:\n  pad:lid\n"},
            {INFO, 0, "out", "best state found:\n  base:pin\n"},
            {INFO "--state 'boom=1.57 pin=0 lid=1 flag=0'", 0, "out", "checked:\n  base:boom\n"},
            {INFO "--hold lid=0.2", 0, "out", "lid  held at 0.2"},
            {"info --robot hinge.urdf", 0, "out", "can collide:\n  upper:fore, at fore=3."},
            {"check --robot hub.urdf rest", 1, "err", "clearway info"},
            {"info", 2, "err", "--robot"},
            {INFO "--state '1 2'", 2, "err", "--state"},
            {INFO "--write-srdf hub.urdf", 2, "err", "would replace"},
            {INFO "--write-srdf hinge.urdf", 2, "err", "not an SRDF"},
            {INFO "--write-srdf near", 2, "err", "near"},
            {INFO "--write-srdf no/out.srdf", 2, "err", "no/out.srdf"}};

START_TEST(it_lists_the_robot_or_names_the_mistake)
{
    expect(runs[_i].arguments, runs[_i].status, runs[_i].file, runs[_i].words);
    ck_assert_str_eq(text_in("hub.urdf"), hub);
    ck_assert_str_eq(text_in("hinge.urdf"), hinge);
}
END_TEST

START_TEST(the_srdf_hides_no_collision)
{
    expect(INFO "--write-srdf out.srdf", 0, "out", "a free state nearby: boom=0 pin=0 lid=0.");
    ck_assert_ptr_nonnull(strstr(text_in("out.srdf"), "<robot name=\"R&amp;D\">"));
    ck_assert_ptr_nonnull(strstr(text_in("out.srdf"), "\"boom\" link2=\"flag\" reason=\"Never\""));
    expect(CHECK "near --proof p", 0, "out", "free");
    expect("verify --robot hub.urdf --srdf out.srdf near p", 0, "out", "verified");
    expect(CHECK "far", 1, "out", "link 'boom'");
    expect(CHECK "rest", 1, "out", "link 'lid'");
    expect(CHECK "near --link-margin flag=0.06", 1, "out", "link 'flag'");
    expect(CHECK "near --tracking '0 0 0 0.06'", 1, "out", "link 'flag'");
    expect(CHECK "--motions pushed", 1, "out", "blocked");
}
END_TEST

START_TEST(samples_alone_exempt_no_pair)
{
    put_text("hub.urdf", shaft);
    put_text("lift", "0.3 0.3 0\n0.3 0.3 1\n");
    put_text("crash", "0.3 0.3 0\n0.6 0.3 1\n");
    expect(INFO "--write-srdf out.srdf", 0, "out", "housing:z, in every state tried (not exempt)");
    ck_assert_ptr_nonnull(strstr(text_in("out"), "are checked:\n  housing:z\n"));
    ck_assert_ptr_null(strstr(text_in("out.srdf"), "Always"));
    expect(CHECK "lift", 0, "out", "free");
    expect(CHECK "crash", 1, "out", "link 'housing'");
}
END_TEST

static const char *const housings[] = {
    GANTRY(BOX("0.5 0.5 0.5", "1.1 1.1 1.1")), GANTRY(BOX("0.5 0.5 0.5", "0.98 0.98 0.98")),
    GANTRY(BOX("0.2 0.5 0.5", "0.7 1.1 1.1") BOX("0.8 0.5 0.5", "0.7 1.1 1.1")),
    GANTRY("<collision><origin xyz='0.5 0.5 0.5'/><geometry><cylinder radius='0.75' length='1.1'/>"
           "</geometry></collision>")};

START_TEST(a_link_that_stays_in_a_primitive_is_proved_to)
{
    put_text("hub.urdf", housings[_i]);
    expect(INFO "--write-srdf out.srdf", 0, "out", "always touch:\n  housing:z");
    ck_assert_ptr_nonnull(strstr(text_in("out.srdf"), "link2=\"z\" reason=\"Always\""));
}
END_TEST

START_TEST(a_margin_only_narrows_what_is_written)
{
    expect(INFO "--write-srdf out.srdf --hold boom=3", 0, "out", "wrote");
    ck_assert_ptr_null(strstr(text_in("out.srdf"), "\"base\" link2=\"boom\" reason=\"Never\""));
    ck_assert_ptr_nonnull(strstr(text_in("out.srdf"), "link2=\"flag\" reason=\"Never\""));
    expect(INFO "--write-srdf out.srdf --margin 0.6", 0, "out", "1 always touch");
    ck_assert_ptr_null(strstr(text_in("out.srdf"), "\"boom\" link2=\"flag\""));
    ck_assert_ptr_nonnull(strstr(text_in("out.srdf"), "proved_margin=\"0.6\""));
}
END_TEST

START_TEST(what_the_user_wrote_is_kept)
{
    static const char *const kept[] = {"above", "my note", "<group name=\"g\">", "virtual_joint",
                                       "link1=\"boom\" link2=\"base\" reason=\"Never\"/>"};
    static const char *const commands[] = {INFO "--srdf mine.srdf --group g --write-srdf out.srdf",
                                           INFO "--srdf mine.srdf --write-srdf out.srdf",
                                           INFO "--write-srdf out.srdf",
                                           INFO "--srdf out.srdf --write-srdf out.srdf"};
    char first[16384] = "";
    for (int n = 0; n < COUNT(commands); n++) {
        expect(commands[n], 0, "out", "boom:pin (not exempt)");
        if (n == 0)
            (void)snprintf(first, sizeof first, "%s", text_in("out.srdf"));
        ck_assert_str_eq(text_in("out.srdf"), first);
    }
    for (int i = 0; i < COUNT(kept); i++)
        ck_assert_ptr_nonnull(strstr(first, kept[i]));
    ck_assert_ptr_null(strstr(first, "Adjacent"));
    expect(INFO "--srdf out.srdf", 0, "out", "can collide:\n  base:boom, at boom=1.");

    put_text("other.srdf", "<robot/>");
    expect(INFO "--srdf other.srdf --write-srdf mine.srdf", 2, "err", "line 4 would be lost");
    ck_assert_str_eq(text_in("mine.srdf"), mine);
}
END_TEST

#define SRDF(entries) "<robot><disable_collisions link1='boom' link2='pin'/>" entries "</robot>"
#define PAIR(other, rest) "<disable_collisions link1='" other "' link2='base' " rest "/>"

START_TEST(an_entry_may_name_shapes)
{
    put_text("out.srdf", SRDF(PAIR("pin", "") PAIR("boom", "shapes='1:1'")));
    expect(CHECK "far", 1, "out", "link 'boom'");
    put_text("out.srdf", SRDF(PAIR("pin", "") PAIR("boom", "shapes='1:2  1:1'")));
    expect(CHECK "far", 0, "out", "free");
    put_text("out.srdf", SRDF(PAIR("pin", "") PAIR("boom", "") PAIR("boom", "shapes='1:1'")));
    expect(CHECK "far", 0, "out", "free");
    put_text("out.srdf", SRDF(PAIR("pin", "") PAIR("boom", "shapes='1:1'") PAIR("boom", "")));
    expect(CHECK "far", 0, "out", "free");
    put_text("out.srdf", SRDF(PAIR("boom", "shapes='2:1'")));
    expect(CHECK "far", 2, "err", "line 1: '2:1'");
}
END_TEST

START_TEST(json_has_every_pair)
{
    expect(INFO "--write-srdf out.srdf --json", 0, "out", "\"backend\"");
    json_t *json = json_load_file("out", 0, NULL), *pairs, *state, *assumptions;
    const char *joint;
    double upper;
    ck_assert_int_eq(json_unpack(json, "{s[{sssF}]sososo}", "columns", "name", &joint, "upper",
                                 &upper, "pairs", &pairs, "free_state", &state, "assumptions",
                                 &assumptions),
                     0);
    ck_assert(strcmp(joint, "boom") == 0 && upper == 3);
    ck_assert_uint_eq(json_array_size(pairs), 6 * 5 / 2 - 1);
    ck_assert_uint_eq(json_array_size(state), 4);
    ck_assert_uint_gt(json_array_size(assumptions), 0);
    json_decref(json);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, leave_folder);
    tcase_add_loop_test(tests, it_lists_the_robot_or_names_the_mistake, 0, COUNT(runs));
    tcase_add_test(tests, the_srdf_hides_no_collision);
    tcase_add_test(tests, samples_alone_exempt_no_pair);
    tcase_add_loop_test(tests, a_link_that_stays_in_a_primitive_is_proved_to, 0, COUNT(housings));
    tcase_add_test(tests, a_margin_only_narrows_what_is_written);
    tcase_add_test(tests, what_the_user_wrote_is_kept);
    tcase_add_test(tests, an_entry_may_name_shapes);
    tcase_add_test(tests, json_has_every_pair);
}
