/* Adds pairs to an SRDF. TinyXML2 keeps the elements and comments that we do not know. */
#include <clearway/srdf_file.h>

extern "C" {
#include "base/output.h"
#include "base/sized.h"
#include "io/urdf/document.h"
#include "io/urdf/srdf_attributes.h"
}

#include <sys/stat.h>
#include <tinyxml2.h>

#include <charconv>
#include <cstring>
#include <memory>
#include <new>
#include <set>
#include <string>
#include <utility>

using namespace tinyxml2;

namespace
{

using link_names = std::pair<std::string, std::string>;
using tree = std::unique_ptr<cw_xml, decltype(&cw_xml_free)>;

link_names in_order(const char *a, const char *b)
{
    return strcmp(a, b) < 0 ? link_names{a, b} : link_names{b, a};
}

cw_status read_tree(const char *path, tree &root, cw_error *error)
{
    cw_document document;
    const cw_status status = cw_document_read(&document, path, error);
    root.reset(document.root);
    return status;
}

/* Our own reading comes first, as it names the line of a mistake. */
cw_status read_srdf(const char *path, XMLDocument &document, cw_error *error)
{
    tree root(nullptr, cw_xml_free);
    CW_TRY(read_tree(path, root, error));
    if (cw_xml_child(root.get(), "link"))
        return CW_FAIL(error, CW_ERROR_FORMAT, "%s: this is a URDF, not an SRDF", path);
    if (document.LoadFile(path) != XML_SUCCESS || !document.RootElement())
        return CW_FAIL(error, CW_ERROR_FILE, "%s: it cannot be read a second time", path);
    return CW_OK;
}

/* MoveIt warns of an SRDF whose robot has another name than the URDF's. */
cw_status begin_srdf(const char *urdf_file, XMLDocument &document, cw_error *error)
{
    tree urdf(nullptr, cw_xml_free);
    CW_TRY(read_tree(urdf_file, urdf, error));
    document.InsertEndChild(document.NewDeclaration());
    XMLElement *root = document.NewElement("robot");
    root->SetAttribute("name", cw_xml_attribute(urdf.get(), "name"));
    document.InsertEndChild(root);
    return CW_OK;
}

void remove_proved_pairs(XMLElement *root)
{
    for (XMLElement *it = root->FirstChildElement("disable_collisions"), *next; it; it = next) {
        next = it->NextSiblingElement("disable_collisions");
        if (it->Attribute(CW_SRDF_PROVED))
            root->DeleteChild(it);
    }
}

std::set<link_names> ruled_pairs(const XMLElement *root)
{
    std::set<link_names> ruled;
    for (const char *tag : {"disable_collisions", "enable_collisions"})
        for (auto *it = root->FirstChildElement(tag); it; it = it->NextSiblingElement(tag))
            if (it->Attribute("link1") && it->Attribute("link2"))
                ruled.insert(in_order(it->Attribute("link1"), it->Attribute("link2")));
    return ruled;
}

void add_pair(XMLElement *root, const cw_link_pair &pair, const char *reason, double margin)
{
    XMLElement *entry = root->InsertNewChildElement("disable_collisions");
    entry->SetAttribute("link1", pair.link);
    entry->SetAttribute("link2", pair.other_link);
    entry->SetAttribute("reason", reason);
    std::string shapes;
    for (size_t i = 0; i < pair.shape_count; i++)
        shapes += (i ? " " : "") + std::to_string(pair.shapes[i].shape) + ":" +
                  std::to_string(pair.shapes[i].other_shape);
    if (!shapes.empty())
        entry->SetAttribute(CW_SRDF_SHAPES, shapes.c_str());
    if (pair.kind == CW_PAIR_NEVER) {
        char number[32] = "";
        (void)std::to_chars(number, number + sizeof number - 1, margin);
        entry->SetAttribute(CW_SRDF_PROVED, number);
    }
}

/* The reasons are those of MoveIt's Setup Assistant. */
void add_pairs(XMLElement *root, const cw_link_pairs *pairs)
{
    const std::pair<cw_pair_kind, const char *> reasons[] = {
        {CW_PAIR_ALLOWED, "Adjacent"}, {CW_PAIR_ALWAYS, "Always"}, {CW_PAIR_NEVER, "Never"}};
    const std::set<link_names> ruled = ruled_pairs(root);
    cw_link_pair pair = CW_LINK_PAIR_INIT;
    for (const auto &[kind, reason] : reasons)
        for (size_t i = 0; cw_link_pairs_get(pairs, i, &pair); i++)
            if (pair.kind == kind && (pair.proved || kind == CW_PAIR_ALLOWED) &&
                ruled.count(in_order(pair.link, pair.other_link)) == 0)
                add_pair(root, pair, reason, cw_link_pairs_margin(pairs));
}

std::string text_of(const XMLNode *node)
{
    XMLPrinter printer(nullptr, true);
    node->Accept(&printer);
    return printer.CStr();
}

/* The first child of `old`, other than <robot> and a declaration, that `fresh` lacks; or NULL. */
const XMLNode *first_lost(const XMLNode *old, const XMLNode *fresh)
{
    std::set<std::string> kept;
    for (const XMLNode *it = fresh->FirstChild(); it; it = it->NextSibling())
        kept.insert(text_of(it));
    for (const XMLNode *it = old->FirstChild(); it; it = it->NextSibling())
        if (it != old->GetDocument()->RootElement() && !it->ToDeclaration() &&
            kept.count(text_of(it)) == 0)
            return it;
    return nullptr;
}

cw_status refuse_loss(const char *file, const XMLDocument &fresh, cw_error *error)
{
    XMLDocument old;
    CW_TRY(read_srdf(file, old, error));
    remove_proved_pairs(old.RootElement());
    const XMLNode *lost = first_lost(old.RootElement(), fresh.RootElement());
    lost = lost ? lost : first_lost(&old, &fresh);
    if (!lost)
        return CW_OK;
    return CW_FAIL(error, CW_ERROR_ARGUMENT,
                   "%s: line %d would be lost: write to another file, or give this one as the SRDF "
                   "to add to",
                   file, lost->GetLineNum());
}

bool has_content(const char *file)
{
    struct stat status;
    return stat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

cw_status print_document(FILE *stream, const void *document, cw_error * /*error*/)
{
    XMLPrinter printer(stream);
    static_cast<const XMLDocument *>(document)->Print(&printer);
    return CW_OK;
}

cw_status write_srdf(const char *file, const cw_urdf_def *urdf, const cw_link_pairs *pairs,
                     cw_error *error)
{
    const bool exists = has_content(file);
    const char *source = urdf->srdf_file ? urdf->srdf_file : file;
    XMLDocument document;
    CW_TRY(urdf->srdf_file || exists ? read_srdf(source, document, error)
                                     : begin_srdf(urdf->urdf_file, document, error));
    remove_proved_pairs(document.RootElement());
    add_pairs(document.RootElement(), pairs);
    if (exists)
        CW_TRY(refuse_loss(file, document, error));
    return cw_output_write(file, print_document, &document, error);
}

} // namespace

cw_status cw_srdf_write(const char *file, const cw_urdf_def *urdf, const cw_link_pairs *pairs,
                        cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_urdf_def, urdf, error);
    if (!file || !pairs || !urdf->urdf_file)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the file, the URDF or the pairs are NULL");
    try {
        return write_srdf(file, urdf, pairs, error);
    } catch (const std::bad_alloc &) {
        return CW_FAIL(error, CW_ERROR_MEMORY, "%s: out of memory", file);
    }
}
