/* What URDF and SRDF files share: a <robot> element, and attributes that hold names and numbers. */
#ifndef CW_IO_URDF_DOCUMENT_H
#define CW_IO_URDF_DOCUMENT_H

#include "io/xml.h"

typedef struct cw_document {
    const char *path;
    cw_xml *root; /* free it with cw_xml_free, even if reading failed */
    cw_error *error;
} cw_document;

/* Fails with the file and the element's line before the message. */
#define CW_REFUSE(document, element, status, ...)                                                  \
    CW_FAIL_AT((&(cw_lines){.path = (document)->path, .number = (element)->line}),                 \
               (document)->error, status, __VA_ARGS__)

/* Runs `each` over the children of `element` that are named `tag`. */
#define CW_FOR_CHILDREN(each, element, tag)                                                        \
    for (const cw_xml *(each) = cw_xml_child(element, tag); (each); (each) = cw_document_next(each))

/* Refuses any root but <robot>, and xacro's elements. */
cw_status cw_document_read(cw_document *document, const char *path, cw_error *error);

/* The next sibling of the same name, or NULL. */
const cw_xml *cw_document_next(const cw_xml *element);

size_t cw_document_count(const cw_xml *element, const char *tag);

/* The one child named `tag`, or NULL if there is none and none is `needed`. */
cw_status cw_document_child(const cw_document *document, const cw_xml *element, const char *tag,
                            bool needed, const cw_xml **child);

/* An attribute that must be there. */
cw_status cw_document_text(const cw_document *document, const cw_xml *element, const char *key,
                           const char **text);

/* Exactly `count` numbers. `values` stay as they are if the attribute, or `element`, is missing
 * and not `needed`. */
cw_status cw_document_numbers(const cw_document *document, const cw_xml *element, const char *key,
                              bool needed, int count, double *values);

/* One number of any size, infinity too. `value` stays as it is if the attribute is missing. */
cw_status cw_document_limit(const cw_document *document, const cw_xml *limit, const char *key,
                            double *value);

/* The pose in the <origin> of `element`; the identity if it has none. */
cw_status cw_document_origin(const cw_document *document, const cw_xml *element, double pose[7]);

#endif
