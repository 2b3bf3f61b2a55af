/* From TinyXML2's document to our tree. urdfdom reads with the same library, so what it takes for
 * XML is taken here too. */
extern "C" {
#include "io/xml.h"
}

#include <tinyxml2.h>

#include <cstdlib>
#include <cstring>
#include <new>

using namespace tinyxml2;

namespace
{

template <typename... Values>
cw_status refuse(const cw_file *file, int line, cw_error *error, cw_status status,
                 const char *format, Values... values)
{
    const cw_lines where = {file->path, {}, static_cast<size_t>(line)};
    return CW_FAIL_AT(&where, error, status, format, values...);
}

const char *cause_of(XMLError failure)
{
    switch (failure) {
    case XML_ERROR_EMPTY_DOCUMENT:
        return "there is no element";
    case XML_ERROR_MISMATCHED_ELEMENT:
        return "the element that starts here has no end tag of its name";
    case XML_ERROR_PARSING_ATTRIBUTE:
        return "an attribute is repeated, or lacks its value or quotes";
    case XML_ERROR_PARSING_COMMENT:
        return "a comment does not end";
    case XML_ERROR_PARSING_DECLARATION:
        return "<?...?> must be whole, and come before all comments and elements";
    default:
        return "what starts here does not end as it should";
    }
}

cw_status parse(const cw_file *file, XMLDocument &document, cw_error *error)
{
    const XMLError failure = document.Parse(file->bytes, file->size);
    if (failure == XML_SUCCESS && document.RootElement())
        return CW_OK;
    CW_TRY(cw_file_require_text(file, error));
    if (failure == XML_ELEMENT_DEPTH_EXCEEDED)
        return refuse(file, document.ErrorLineNum(), error, CW_ERROR_LIMIT,
                      "elements are nested about %d deep, or more", TINYXML2_MAX_ELEMENT_DEPTH);
    return refuse(file, document.ErrorLineNum(), error, CW_ERROR_FORMAT,
                  "truncated or malformed XML: %s",
                  cause_of(failure == XML_SUCCESS ? XML_ERROR_EMPTY_DOCUMENT : failure));
}

const XMLNode *following(const XMLNode *node)
{
    if (node->FirstChild())
        return node->FirstChild();
    while (node && !node->NextSibling())
        node = node->Parent();
    return node ? node->NextSibling() : nullptr;
}

/* `text` is as the file has it, and starts on `line`. */
cw_status refuse_references(const cw_file *file, const char *text, int line, cw_error *error)
{
    static const char *const predefined[] = {"amp", "lt", "gt", "quot", "apos", nullptr};
    for (const char *at = strchr(text, '&'); at; at = strchr(at + 1, '&')) {
        const cw_span name = {at + 1, at + 1 + strcspn(at + 1, ";&#= \t\r\n")};
        if (name.at == name.end || *name.end != ';' || cw_span_find(name, predefined) >= 0)
            continue;
        for (text += strspn(text, " \t\r\n"); text < at; text++)
            line += *text == '\n';
        return refuse(file, line, error, CW_ERROR_FORMAT,
                      "the entity &%.*s; is never expanded: write out what it stands for",
                      CW_SPAN_QUOTE(name));
    }
    return CW_OK;
}

/* TinyXML2 expands no entity of the file's own, so whatever one stands for would be lost. They are
 * sought in a reading that decodes nothing, where "&amp;a;" still differs from "&a;". */
cw_status refuse_entities(const cw_file *file, cw_error *error)
{
    if (!strchr(file->bytes, '&') && !strstr(file->bytes, "<!ENTITY"))
        return CW_OK;
    XMLDocument raw(false);
    CW_TRY(parse(file, raw, error));
    for (const XMLNode *node = raw.FirstChild(); node; node = following(node)) {
        if (node->ToUnknown() && strstr(node->Value(), "ENTITY"))
            return refuse(file, node->GetLineNum(), error, CW_ERROR_FORMAT, "%s",
                          "the DOCTYPE declares an entity, and those are never expanded: write "
                          "them out, as 'xmllint --noent --dropdtd' does");
        if (node->ToText() && !node->ToText()->CData())
            CW_TRY(refuse_references(file, node->Value(), node->GetLineNum(), error));
        const XMLElement *element = node->ToElement();
        for (auto *it = element ? element->FirstAttribute() : nullptr; it; it = it->Next())
            CW_TRY(refuse_references(file, it->Value(), it->GetLineNum(), error));
    }
    return CW_OK;
}

/* One allocation holds an element, its attributes and its text. A blank follows each run of text,
 * since TinyXML2 drops the white space between two comments. */
cw_xml *copy_element(const XMLElement *source)
{
    size_t size = sizeof(cw_xml) + strlen(source->Name()) + 3;
    for (const XMLAttribute *it = source->FirstAttribute(); it; it = it->Next())
        size += strlen(it->Name()) + strlen(it->Value()) + 2;
    for (const XMLNode *it = source->FirstChild(); it; it = it->NextSibling())
        size += it->ToText() ? strlen(it->Value()) + 1 : 0;
    auto *element = static_cast<cw_xml *>(calloc(1, size));
    if (!element)
        throw std::bad_alloc();
    element->line = static_cast<size_t>(source->GetLineNum());
    char *end = stpcpy(element->name, source->Name());
    for (const XMLAttribute *it = source->FirstAttribute(); it; it = it->Next())
        end = stpcpy(stpcpy(end + 1, it->Name()) + 1, it->Value());
    element->text = end += 2;
    for (const XMLNode *it = source->FirstChild(); it; it = it->NextSibling())
        if (it->ToText())
            end = stpcpy(stpcpy(end, end > element->text ? " " : ""), it->Value());
    element->text_size = static_cast<size_t>(end - element->text);
    return element;
}

/* `tail` is where the next element in the document's order is to be linked. */
void copy_children(const XMLNode *source, cw_xml *parent, cw_xml **first, cw_xml **&tail)
{
    for (const XMLElement *it = source->FirstChildElement(); it; it = it->NextSiblingElement()) {
        cw_xml *element = copy_element(it);
        element->parent = parent;
        *first = *tail = element;
        first = &element->sibling;
        tail = &element->following;
        copy_children(it, element, &element->child, tail);
    }
}

} // namespace

cw_status cw_xml_parse(const cw_file *file, cw_xml **root, cw_error *error)
{
    *root = nullptr;
    try {
        CW_TRY(refuse_entities(file, error));
        XMLDocument document;
        CW_TRY(parse(file, document, error));
        cw_xml **tail = root;
        copy_children(&document, nullptr, root, tail);
        return CW_OK;
    } catch (const std::bad_alloc &) {
        cw_xml_free(*root);
        *root = nullptr;
        return CW_FAIL(error, CW_ERROR_MEMORY, "%s: out of memory", file->path);
    }
}
