#include "samples.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const float points[4][3] = {{0, 0, -3}, {2, 0, -3}, {2, 2, -3}, {0, 2, -3}};
static const int corners[6] = {0, 1, 2, 0, 2, 3};

void append_text(sample *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    file->size += (size_t)vsnprintf(file->bytes + file->size, sizeof file->bytes - file->size,
                                    format, arguments);
    va_end(arguments);
    ck_assert_uint_lt(file->size, sizeof file->bytes);
}

sample text_sample(const char *name, const char *text)
{
    sample file = {.name = name};
    append_text(&file, "%s", text);
    return file;
}

void replace(sample *file, const char *old, const char *fresh)
{
    char *at = memmem(file->bytes, file->size, old, strlen(old));
    ck_assert_msg(at, "%s lacks '%s'", file->name, old);
    const size_t cut = strlen(old);
    const size_t added = strlen(fresh);
    ck_assert_uint_lt(file->size - cut + added, sizeof file->bytes);
    memmove(at + added, at + cut, (size_t)(file->bytes + file->size - at) - cut + 1);
    for (size_t i = 0; i < added; i++)
        at[i] = fresh[i];
    file->size += added - cut;
}

static void append_bits(sample *file, uint64_t bits, int size, bool big)
{
    for (int i = 0; i < size; i++)
        file->bytes[file->size++] = (char)(bits >> 8 * (big ? size - 1 - i : i));
}

static void append_floats(sample *file, const float *values, int count, bool big)
{
    for (int i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        append_bits(file, bits, 4, big);
    }
}

static sample binary_stl(void)
{
    sample file = {.name = "square.STL"};
    append_text(&file, "%-80s", "solid though binary");
    append_bits(&file, 2, 4, false);
    for (int i = 0; i < 6; i++) {
        file.size += i % 3 == 0 ? 12 : 0;
        append_floats(&file, points[corners[i]], 3, false);
        file.size += i % 3 == 2 ? 2 : 0;
    }
    return file;
}

/* The faces come first, and the coordinates are out of order and of three types. */
static sample binary_ply(bool big)
{
    sample file = {.name = "square.Ply"};
    append_text(
        &file,
        "ply\nformat binary_%s_endian 1.0\nelement face 1\nproperty uchar flags\n"
        "property list ushort uint vertex_index\nelement vertex 4\nproperty short z\n"
        "property list uint8 int8 tags\nproperty float32 y\nproperty double x\nend_header\n",
        big ? "big" : "little");
    append_bits(&file, '\n', 1, big);
    append_bits(&file, 4, 2, big);
    for (uint64_t i = 0; i < 4; i++)
        append_bits(&file, i, 4, big);
    for (int i = 0; i < 4; i++) {
        const double x = points[i][0];
        uint64_t bits;
        memcpy(&bits, &x, sizeof bits);
        append_bits(&file, (uint16_t)(int16_t)points[i][2], 2, big);
        append_bits(&file, 0x0101, 2, big);
        append_floats(&file, &points[i][1], 1, big);
        append_bits(&file, bits, 8, big);
    }
    return file;
}

static const char collada[] =
    "<?xml version='1.0'?>\n<COLLADA version='1.4.1'>\n"
    "<asset><unit meter='1'/><up_axis>Z_UP</up_axis></asset>\n"
    "<library_geometries><geometry id='g'><mesh><source id='s'>\n"
    "<float_array id='a' count='12'>0 0 -3 2 0 -3\n2 2 -3 0 2 -3</float_array>\n"
    "<technique_common><accessor source='#a' count='4' stride='3'><param name='X' type='float'/>"
    "<param name='Y' type='float'/><param name='Z' type='float'/></accessor></technique_common>\n"
    "</source><vertices id='v'><input semantic='POSITION' source='#s'/></vertices>\n"
    "<polylist count='1'><input semantic='VERTEX' source='#v' offset='0'/>"
    "<vcount>4</vcount><p>0 1 2 3</p></polylist>\n"
    "</mesh></geometry></library_geometries>\n"
    "<library_visual_scenes><visual_scene id='w'>\n"
    "<node id='n'><scale>1 1 1</scale><instance_geometry url='#g'/></node>\n"
    "</visual_scene></library_visual_scenes>\n"
    "<scene><instance_visual_scene url='#w'/></scene></COLLADA>\n";

static const char gltf[] =
    "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\n"
    "\"nodes\":[{\"mesh\":0}],\n"
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":1}]}],\n"
    "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":4,\"type\":\"VEC3\"},\n"
    "{\"bufferView\":1,\"componentType\":5123,\"count\":6,\"type\":\"SCALAR\"}],\n"
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":48},\n"
    "{\"buffer\":0,\"byteOffset\":48,\"byteLength\":12}],\"buffers\":[{\"byteLength\":60}]}";

static sample embedded_gltf(void)
{
    sample file = text_sample("square.gltf", gltf);
    replace(&file, ":60}",
            ":60,\"uri\":\"data:application/octet-stream;base64,AAAAAAAAAAAAAEDAAAAAQAAAAAAAAEDA"
            "AAAAQAAAAEAAAEDAAAAAAAAAAEAAAEDAAAABAAIAAAACAAMA\"}");
    return file;
}

static sample glb(void)
{
    const size_t padded = (strlen(gltf) + 3) / 4 * 4;
    sample file = text_sample("square.GLB", "glTF");
    append_bits(&file, 2, 4, false);
    append_bits(&file, 28 + padded + 60, 4, false);
    append_bits(&file, padded, 4, false);
    append_text(&file, "JSON%-*s", (int)padded, gltf);
    append_bits(&file, 60, 4, false);
    append_text(&file, "BIN%c", 0);
    for (int i = 0; i < 4; i++)
        append_floats(&file, points[i], 3, false);
    for (int i = 0; i < 6; i++)
        append_bits(&file, (uint64_t)corners[i], 2, false);
    return file;
}

sample square_sample(int which)
{
    switch (which) {
    case 0:
        return text_sample(
            "square.obj",
            "\xef\xbb\xbf"
            "4 1\r\nmtllib C:\\\r\nv 0 0 -3 # first\r\nv\t2 0 \\\r\n -3 1\r\n"
            "v +2. 2E0 -3 .5 .5 .5\rv 0 2 -3\nvn 0 0 1\ns off\nf 1//1 -3/1/1 \\\n3 -1");
    case 1:
        return text_sample("square.stl",
                           "solid one half\nfacet normal nan 0 1\nouter loop\nvertex 0 0 -3\n"
                           "vertex 2 0 -3\nvertex 2 2 -3\nendloop\nendfacet\nendsolid one half\n"
                           "SOLID\nFACET OUTER LOOP VERTEX 0 0 -3 VERTEX 2 2 -3 VERTEX 0 2 -3\n"
                           "ENDLOOP ENDFACET ENDSOLID");
    case 2:
        return binary_stl();
    case 3:
        return text_sample("square.ply",
                           "ply\nformat ascii 1.0\ncomment a square\nelement vertex 4\n"
                           "property float x\nproperty float y\nproperty float z\nelement face 1\n"
                           "property list uchar int vertex_indices\nend_header\n"
                           "0 0 -3\n2 0 -3\n2 2 -3\n0 2 -3\n4 0 1 2 3\n");
    case 4:
    case 5:
        return binary_ply(which == 5);
    case SQUARE_DAE:
        return text_sample("square.DAE", collada);
    case SQUARE_GLTF:
        return embedded_gltf();
    default:
        return glb();
    }
}

cw_status try_reading(const sample *file, const cw_mesh_file_def *def, cw_mesh_file **out,
                      cw_error *error)
{
    char path[128];
    (void)snprintf(path, sizeof path, P_tmpdir "/clearway-XXXXXX%s", file->name);
    const int descriptor = mkstemps(path, (int)strlen(file->name));
    ck_assert(descriptor >= 0 && write(descriptor, file->bytes, file->size) == (ssize_t)file->size);
    close(descriptor);
    const cw_status status = cw_mesh_file_read(path, def, out, error);
    unlink(path);
    return status;
}

cw_mesh_def mesh_of(const sample *file, const cw_mesh_file_def *def)
{
    static cw_mesh_file *latest;
    cw_mesh_file_destroy(latest);
    ASSERT_OK(try_reading(file, def, &latest, &error));
    cw_mesh_def mesh = CW_MESH_DEF_INIT;
    cw_mesh_file_get_mesh(latest, &mesh);
    return mesh;
}

void assert_refused(const sample *file, cw_status status, const char *words)
{
    cw_mesh_file *read = NULL;
    cw_error error = {CW_OK, ""};
    const cw_status given = try_reading(file, NULL, &read, &error);
    ck_assert_msg(given == status && !read && strstr(error.message, words) &&
                      strstr(error.message, file->name),
                  "expected %d '%s' and got %d '%s'", status, words, given, error.message);
}

const double *corner_of(const cw_mesh_def *mesh, size_t triangle, int corner)
{
    return mesh->vertices + 3 * (size_t)mesh->triangles[3 * triangle + corner];
}

double area_from_above(const cw_mesh_def *mesh, size_t triangle)
{
    const double *a = corner_of(mesh, triangle, 0);
    const double *b = corner_of(mesh, triangle, 1);
    const double *c = corner_of(mesh, triangle, 2);
    return ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
}
