/* glTF 2 and GLB, through tinygltf, which checks neither indices nor ranges. Positions are floats,
 * and come exactly. */
#include <clearway/shape.h>

#include <jansson.h>
#include <tiny_gltf.h>

#include <cmath>
#include <memory>

extern "C" {
#include "io/mesh/gltf.h"
#include "io/mesh/placing.h"
}

namespace
{

struct reader {
    cw_soup *soup = nullptr;
    json_t *root = nullptr;
    cw_span chunk = {};      /* a GLB's binary data */
    bool uses_chunk = false; /* the first buffer has no address */
    cw_status fetched = CW_OK;
    tinygltf::Model model;
    cw_soup primitive = {}; /* the latest, in its node's frame */
    cw_list corners = {};   /* uint32_t, of that primitive */
};

/* Items that have been found to lie within their buffer. */
struct accessor {
    const char *first;
    size_t count, size, stride; /* the last two in bytes */
};

template <typename T>
cw_status follow(const reader &r, const std::vector<T> &array, const char *name, int index,
                 const T *&item)
{
    if (size_t(index) >= array.size())
        return CW_SOUP_MALFORMED(r.soup, "an index into '%s' is missing or out of range", name);
    item = &array[size_t(index)];
    return CW_OK;
}

cw_status read_accessor(const reader &r, int index, bool of_positions, accessor &items)
{
    const tinygltf::Accessor *it = nullptr;
    const tinygltf::BufferView *view = nullptr;
    const tinygltf::Buffer *buffer = nullptr;
    CW_TRY(follow(r, r.model.accessors, "accessors", index, it));
    if (it->sparse.isSparse)
        return CW_GLTF_REFUSE(r.soup, "a sparse accessor");
    const int type = it->componentType;
    if (of_positions && (it->type != TINYGLTF_TYPE_VEC3 || type != TINYGLTF_COMPONENT_TYPE_FLOAT))
        return CW_GLTF_REFUSE(r.soup, "quantization (positions that are not three floats)");
    if (!of_positions &&
        (it->type != TINYGLTF_TYPE_SCALAR || (type != TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE &&
                                              type != TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT &&
                                              type != TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT)))
        return CW_SOUP_MALFORMED(r.soup, "a mesh's indices are not unsigned integers");
    CW_TRY(follow(r, r.model.bufferViews, "bufferViews", it->bufferView, view));
    CW_TRY(follow(r, r.model.buffers, "buffers", view->buffer, buffer));
    if (view->byteOffset + view->byteLength > buffer->data.size())
        return CW_SOUP_MALFORMED(r.soup, "truncated: a buffer view does not fit its buffer");
    const size_t size =
        of_positions ? sizeof(float[3]) : size_t(tinygltf::GetComponentSizeInBytes(uint32_t(type)));
    const size_t stride = view->byteStride ? view->byteStride : size;
    if (it->count == 0 || stride < size ||
        it->byteOffset + (it->count - 1) * stride + size > view->byteLength)
        return CW_SOUP_MALFORMED(r.soup, "accessor %d does not fit its buffer view", index);
    const char *bytes = reinterpret_cast<const char *>(buffer->data.data());
    items = {bytes + view->byteOffset + it->byteOffset, it->count, size, stride};
    return CW_OK;
}

/* Without indices, the corners are the vertices in their order. */
cw_status read_primitive(reader &r, cw_run_kind kind, const accessor &positions,
                         const accessor &indices)
{
    r.primitive.vertices.count = r.primitive.triangles.count = r.corners.count = 0;
    for (size_t i = 0; i < positions.count; i++) {
        double point[3];
        cw_load_floats(positions.first + i * positions.stride, point);
        CW_TRY(cw_soup_add_vertex(&r.primitive, point));
    }
    for (size_t i = 0; i < indices.count; i++) {
        const auto vertex = uint32_t(
            indices.first ? cw_load_bits(indices.first + i * indices.stride, indices.size, false)
                          : i);
        if (vertex >= positions.count)
            return CW_SOUP_MALFORMED(r.soup,
                                     "vertex index %u is out of range: there are %zu vertices",
                                     vertex, positions.count);
        CW_TRY(cw_soup_append(r.soup, &r.corners, &vertex, sizeof vertex));
    }
    return cw_soup_add_run(&r.primitive, kind, 0, static_cast<uint32_t *>(r.corners.items),
                           indices.count);
}

cw_status add_primitive(reader &r, const tinygltf::Primitive &primitive, const cw_transform &placed)
{
    static const cw_run_kind modes[] = {CW_RUN_POINTS,     CW_RUN_LINES,     CW_RUN_LINE_LOOP,
                                        CW_RUN_LINE_STRIP, CW_RUN_TRIANGLES, CW_RUN_STRIP,
                                        CW_RUN_FAN};
    const auto position = primitive.attributes.find("POSITION");
    accessor positions = {};
    CW_TRY(read_accessor(r, position == primitive.attributes.end() ? -1 : position->second, true,
                         positions));
    accessor indices = {nullptr, positions.count, 0, 0};
    if (primitive.indices >= 0)
        CW_TRY(read_accessor(r, primitive.indices, false, indices));
    const int mode = primitive.mode;
    if (mode > TINYGLTF_MODE_TRIANGLE_FAN ||
        (mode >= TINYGLTF_MODE_TRIANGLES && indices.count < 3) ||
        (mode == TINYGLTF_MODE_TRIANGLES && indices.count % 3 != 0) ||
        (mode == TINYGLTF_MODE_LINE && indices.count % 2 != 0))
        return CW_SOUP_MALFORMED(r.soup, "a primitive's mode does not fit its count");
    if (r.soup->counting)
        return cw_soup_count(r.soup, positions.count,
                             cw_run_triangle_count(modes[mode], indices.count));
    CW_TRY(read_primitive(r, modes[mode], positions, indices));
    const cw_mesh_def mesh = cw_soup_mesh(&r.primitive);
    return cw_soup_place(r.soup, &mesh, &placed);
}

cw_status add_mesh(reader &r, const tinygltf::Node &node, const cw_transform &placed)
{
    const tinygltf::Mesh *mesh = nullptr;
    CW_TRY(follow(r, r.model.meshes, "meshes", node.mesh, mesh));
    for (const auto &extension : node.extensions)
        if (extension.first == "EXT_mesh_gpu_instancing")
            return CW_GLTF_REFUSE(r.soup, extension.first.c_str());
    if (node.skin >= 0)
        return CW_GLTF_REFUSE(r.soup, "skinning");
    for (const double weight : node.weights.empty() ? mesh->weights : node.weights)
        if (weight != 0)
            return CW_GLTF_REFUSE(r.soup, "morphing (a weight that is not 0)");
    if (mesh->primitives.empty())
        return CW_SOUP_MALFORMED(r.soup, "a mesh has no primitives");
    for (const tinygltf::Primitive &primitive : mesh->primitives)
        CW_TRY(add_primitive(r, primitive, placed));
    return CW_OK;
}

/* tinygltf gives a node its matrix or its three parts, never both. */
cw_status append_transform(const reader &r, const tinygltf::Node &node, cw_transform &placed)
{
    if (const std::vector<double> &m = node.matrix; !m.empty()) {
        if (m[3] != 0 || m[7] != 0 || m[11] != 0 || m[15] != 1)
            return CW_SOUP_MALFORMED(r.soup, "a node's matrix is not affine");
        const cw_affine step = {
            {{m[0], m[4], m[8], m[12]}, {m[1], m[5], m[9], m[13]}, {m[2], m[6], m[10], m[14]}}};
        cw_transform_append(&placed, &step);
    }
    if (!node.translation.empty())
        cw_transform_translate(&placed, node.translation.data());
    if (const std::vector<double> &q = node.rotation; !q.empty()) {
        const double length = cw_length_of(q.data(), 4);
        if (std::fabs(length - 1) > 0.01)
            return CW_SOUP_MALFORMED(r.soup, "a node's rotation is not a unit quaternion");
        const double unit[] = {q[0] / length, q[1] / length, q[2] / length, q[3] / length};
        cw_transform_rotate(&placed, unit);
    }
    if (!node.scale.empty())
        cw_transform_scale(&placed, node.scale.data());
    return CW_OK;
}

cw_status add_nodes(reader &r, const std::vector<int> &indices, const cw_transform &parent,
                    int depth)
{
    for (const int index : indices) {
        const tinygltf::Node *node = nullptr;
        cw_transform placed = parent;
        CW_TRY(cw_soup_enter_node(r.soup, depth));
        CW_TRY(follow(r, r.model.nodes, "nodes", index, node));
        CW_TRY(append_transform(r, *node, placed));
        if (node->mesh >= 0)
            CW_TRY(add_mesh(r, *node, placed));
        CW_TRY(add_nodes(r, node->children, placed, depth + 1));
    }
    return CW_OK;
}

cw_status add_scene(void *context)
{
    reader &r = *static_cast<reader *>(context);
    const tinygltf::Scene *scene = nullptr;
    CW_TRY(follow(r, r.model.scenes, "scenes", std::max(r.model.defaultScene, 0), scene));
    return add_nodes(r, scene->nodes, cw_transform_identity(), 0);
}

/* The buffer that tinygltf is reading: the GLB's chunk, or a file beside the glTF file, and never
 * one from the working directory. Either may be longer than the buffer. */
cw_status fetch(const reader &r, const std::string &address, std::vector<unsigned char> &data)
{
    const size_t index = r.model.buffers.size();
    const json_t *buffer = json_array_get(json_object_get(r.root, "buffers"), index);
    cw_file file = {};
    const std::unique_ptr<cw_file, void (*)(cw_file *)> owner(&file, cw_file_free);
    cw_span bytes = r.chunk;
    if (index > 0 || !r.uses_chunk) {
        const std::string own = r.soup->lines.path;
        const std::string path =
            (address[0] == '/' ? "" : own.substr(0, own.rfind('/') + 1)) + address;
        if (const cw_status status = cw_file_read(path.c_str(), &file, r.soup->error))
            return cw_lines_locate(&r.soup->lines, r.soup->error), status;
        bytes = {file.bytes, file.bytes + file.size};
    }
    const json_int_t length = json_integer_value(json_object_get(buffer, "byteLength"));
    if (length > bytes.end - bytes.at)
        return CW_SOUP_MALFORMED(r.soup, "truncated: buffer %zu is shorter than its byteLength",
                                 index);
    data.assign(bytes.at, bytes.at + length);
    return CW_OK;
}

/* Gives the chunk an address, and escapes '+', which tinygltf would take for a space. */
cw_status prepare_address(reader &r, size_t index, json_t *buffer)
{
    const char *text = json_string_value(json_object_get(buffer, "uri"));
    std::string address = text ? text : "";
    if (tinygltf::IsDataURI(address))
        return CW_OK;
    if (address.empty() && (index > 0 || !r.chunk.at))
        return CW_SOUP_MALFORMED(r.soup, "a buffer has no data");
    if (address.find(':') < address.find('/'))
        return CW_SOUP_FAIL(r.soup, CW_ERROR_UNSUPPORTED,
                            "the buffer '%.40s' is neither a file's path nor base64 data", text);
    r.uses_chunk |= address.empty();
    for (size_t at = 0; (at = address.find('+', at)) != std::string::npos;)
        address.replace(at, 1, "%2B");
    if (json_object_set_new(buffer, "uri",
                            json_string(address.empty() ? "chunk" : address.c_str())) != 0)
        return CW_SOUP_OUT_OF_MEMORY(r.soup);
    return CW_OK;
}

cw_status parse(reader &r)
{
    const json_t *buffers = json_object_get(r.root, "buffers");
    for (size_t i = 0; i < json_array_size(buffers); i++)
        CW_TRY(prepare_address(r, i, json_array_get(buffers, i)));
    const std::unique_ptr<char, void (*)(void *)> text(json_dumps(r.root, JSON_COMPACT), free);
    if (!text)
        return CW_SOUP_OUT_OF_MEMORY(r.soup);
    const size_t length = strlen(text.get());
    if (length > INT32_MAX)
        return CW_SOUP_FAIL(r.soup, CW_ERROR_LIMIT,
                            "the JSON is past the limit of 2 GiB: export a .glb");

    tinygltf::TinyGLTF parser;
    parser.SetFsCallbacks({[](const std::string &, void *) { return true; },
                           [](const std::string &address, void *) { return address; },
                           [](std::vector<unsigned char> *data, std::string *,
                              const std::string &address, void *context) {
                               reader &own = *static_cast<reader *>(context);
                               return (own.fetched = fetch(own, address, *data)) == CW_OK;
                           },
                           nullptr, &r});
    std::string fault, warning;
    const bool parsed =
        parser.LoadASCIIFromString(&r.model, &fault, &warning, text.get(), unsigned(length), "");
    CW_TRY(r.fetched);
    /* A primitive that it leaves out is told only in the message. */
    if (!parsed || !fault.empty())
        return CW_SOUP_MALFORMED(r.soup, "%.80s", fault.substr(0, fault.find('\n')).c_str());
    return CW_OK;
}

cw_status read_scene(reader &r, const cw_file *file)
try {
    CW_TRY(cw_gltf_read_json(file, r.soup, &r.root, &r.chunk));
    CW_TRY(parse(r));
    return cw_soup_place_scene(r.soup, add_scene, &r);
} catch (const std::bad_alloc &) {
    return CW_SOUP_OUT_OF_MEMORY(r.soup);
} catch (const std::exception &fault) {
    return CW_SOUP_MALFORMED(r.soup, "tinygltf cannot read it: %s", fault.what());
}

} // namespace

cw_status cw_read_gltf(const cw_file *file, cw_soup *soup)
{
    reader r;
    r.soup = soup;
    r.primitive.lines = soup->lines;
    r.primitive.error = soup->error;
    const cw_status status = read_scene(r, file);
    json_decref(r.root);
    cw_soup_free(&r.primitive);
    free(r.corners.items);
    return status;
}
