#include "io/xml.h"

#include <stdlib.h>
#include <string.h>

void cw_xml_free(cw_xml *root)
{
    while (root) {
        cw_xml *following = root->following;
        free(root);
        root = following;
    }
}

bool cw_xml_is(const cw_xml *element, const char *name)
{
    return element && strcmp(element->name, name) == 0;
}

const cw_xml *cw_xml_child(const cw_xml *element, const char *name)
{
    const cw_xml *child = element ? element->child : NULL;
    while (child && !cw_xml_is(child, name))
        child = child->sibling;
    return child;
}

static const char *after(const char *string)
{
    return string + strlen(string) + 1;
}

const char *cw_xml_next_key(const cw_xml *element, const char *key)
{
    const char *next = key ? after(after(key)) : after(element->name);
    return *next ? next : NULL;
}

const char *cw_xml_value(const char *key)
{
    return after(key);
}

const char *cw_xml_attribute(const cw_xml *element, const char *name)
{
    for (const char *key = NULL; element && (key = cw_xml_next_key(element, key));)
        if (strcmp(key, name) == 0)
            return cw_xml_value(key);
    return "";
}

cw_span cw_xml_text(const cw_xml *element)
{
    if (!element)
        return cw_span_of("");
    return (cw_span){element->text, element->text + element->text_size};
}
