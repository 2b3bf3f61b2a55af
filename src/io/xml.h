/* An XML document as a tree. */
#ifndef CW_IO_XML_H
#define CW_IO_XML_H

#include "io/text.h"

typedef struct cw_xml {
    struct cw_xml *parent;
    struct cw_xml *child;     /* the first */
    struct cw_xml *sibling;   /* the next */
    struct cw_xml *following; /* the next element to start in the document */
    size_t line;
    char *text; /* ends in a NUL */
    size_t text_size;
    char name[]; /* then each attribute's name and value, then an empty name */
} cw_xml;

/* Gives the root element, which the caller frees. Any elements after its end are its siblings.
 * Entities other than XML's own five are errors. */
cw_status cw_xml_parse(const cw_file *file, cw_xml **root, cw_error *error);

void cw_xml_free(cw_xml *root);

/* The name of the attribute after `key`, or of the first if that is NULL; NULL after the last. */
const char *cw_xml_next_key(const cw_xml *element, const char *key);

/* The value that goes with a name from cw_xml_next_key. */
const char *cw_xml_value(const char *key);

/* In these, `element` may be NULL, so that calls can be chained. */
bool cw_xml_is(const cw_xml *element, const char *name);
const cw_xml *cw_xml_child(const cw_xml *element, const char *name);   /* the first, or NULL */
const char *cw_xml_attribute(const cw_xml *element, const char *name); /* "" if it has none */
cw_span cw_xml_text(const cw_xml *element);

#endif
