/* A small arm that turns about z, stretched along x at its zero state: a base, two links a metre
 * long, and two fingers that open together. The file lists the elbow before the shoulder. */
#ifndef TESTS_IO_URDF_SAMPLE_H
#define TESTS_IO_URDF_SAMPLE_H

#define LINK(name, xyz, form)                                                                      \
    "<link name='" name "'><collision><origin xyz='" xyz "'/><geometry>" form                      \
    "</geometry></collision></link>\n"
#define JOINT(name, type, parent, child, rest)                                                     \
    "<joint name='" name "' type='" type "'><parent link='" parent "'/><child link='" child        \
    "'/>" rest "</joint>\n"

/* clang-format off */
static const char sample_urdf[] = "<robot name='sample'>\n"
    LINK("upper", "0.5 0 0", "<box size='1 0.1 0.1'/>")
    LINK("fore", "0.5 0 0", "<box size='1 0.1 0.1'/>")
    LINK("base", "0 0 0", "<cylinder radius='0.1' length='0.4'/>")
    LINK("left", "0 0 0", "<sphere radius='0.01'/>")
    LINK("right", "0 0 0", "<capsule radius='0.01' length='0.02'/>")
    "<link name='hand'/>\n"
    JOINT("elbow", "continuous", "upper", "fore", "<origin xyz='1 0 0'/><axis xyz='0 0 1'/>")
    JOINT("shoulder", "revolute", "base", "upper", "<axis xyz='0 0 2'/><limit lower='-3' upper='3'/>"
          "<safety_controller soft_lower_limit='-1' soft_upper_limit='1'/>")
    JOINT("wrist", "fixed", "fore", "hand", "<origin xyz='1 0 0'/><mimic joint='elbow'/>")
    JOINT("grip", "prismatic", "hand", "left", "<axis xyz='0 1 0'/><limit lower='0.02' upper='0.2'/>")
    JOINT("twin", "prismatic", "hand", "right", "<axis xyz='0 1 0'/>"
          "<mimic joint='grip' multiplier='-1' offset='-0.01'/>")
    "</robot>\n";
/* clang-format on */

static const char sample_srdf[] =
    "<robot name='sample'>\n"
    "<group name='arm'><chain base_link='base' tip_link='hand'/></group>\n"
    "<group name='back'><chain base_link='left' tip_link='upper'/></group>\n"
    "<group name='hand'><link name='left'/><joint name='anchor'/></group>\n"
    "<group name='both'><group name='hand'/><group name='both'/><joint name='shoulder'/></group>\n"
    "<virtual_joint name='anchor' type='fixed' parent_frame='world' child_link='base'/>\n"
    "<disable_collisions link1='base' link2='upper'/>\n"
    "<disable_collisions link1='fore' link2='upper'/>\n"
    "<disable_collisions link1='fore' link2='left'/>\n"
    "<disable_collisions link1='fore' link2='post'/>\n"
    "<disable_default_collisions link='right'/><enable_collisions link1='right' link2='left'/>\n"
    "</robot>\n";

/* One triangle: the origin, (1, 0, 0) and (0, 1, 0). */
static const char sample_gltf[] =
    "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
    "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"buffers\":[{\"byteLength\":36,\"uri\":"
    "\"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}";

#endif
