/* From a mesh's name in a URDF to its file. */
#include "io/urdf/urdf.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The arguments of "%.*s" for all of a span. */
#define WHOLE(span) (int)((span).end - (span).at), (span).at

__attribute__((format(printf, 2, 3))) static bool exists(char path[PATH_MAX], const char *format,
                                                         ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(path, PATH_MAX, format, arguments);
    va_end(arguments);
    return length >= 0 && length < PATH_MAX && access(path, F_OK) == 0;
}

static bool same_span(cw_span a, cw_span b)
{
    return a.end - a.at == b.end - b.at && memcmp(a.at, b.at, (size_t)(a.end - a.at)) == 0;
}

/* By its name or its manifest. A folder that merely has such a file is not taken for the package:
 * two packages may well each have a meshes/base.stl. */
static bool is_package(cw_span folder, cw_span package)
{
    while (folder.end > folder.at && folder.end[-1] == '/')
        folder.end--;
    const char *slash = memrchr(folder.at, '/', (size_t)(folder.end - folder.at));
    if (same_span((cw_span){slash ? slash + 1 : folder.at, folder.end}, package))
        return true;
    char path[PATH_MAX];
    cw_file file;
    if (!exists(path, "%.*s/package.xml", WHOLE(folder)) ||
        cw_file_read(path, &file, NULL) != CW_OK)
        return false;
    cw_xml *manifest;
    (void)cw_xml_parse(&file, &manifest, NULL);
    cw_span text = cw_xml_text(cw_xml_child(manifest, "name")), name;
    const bool named = cw_span_word(&text, &name) && same_span(name, package);
    cw_xml_free(manifest);
    cw_file_free(&file);
    return named;
}

/* `name` is PACKAGE/FILE. The folder may hold the package, be its install prefix, or be it. */
static bool find_in_folder(cw_span folder, const char *name, char path[PATH_MAX])
{
    const cw_span package = cw_span_before(cw_span_of(name), '/');
    return exists(path, "%.*s/%s", WHOLE(folder), name) ||
           exists(path, "%.*s/share/%s", WHOLE(folder), name) ||
           (exists(path, "%.*s%s", WHOLE(folder), package.end) && is_package(folder, package));
}

static bool find_in_list(const char *folders, const char *name, char path[PATH_MAX])
{
    for (cw_span rest = cw_span_of(folders ? folders : ""); rest.at < rest.end;) {
        const cw_span folder = cw_span_before(rest, ':');
        if (folder.at < folder.end && find_in_folder(folder, name, path))
            return true;
        rest.at = folder.end + (folder.end < rest.end);
    }
    return false;
}

/* `folder` is empty, or ends in a slash. */
static bool find_in_ancestors(cw_span folder, const char *name, char path[PATH_MAX])
{
    char whole[PATH_MAX];
    if (!exists(path, "%.*s.", WHOLE(folder)) || !realpath(path, whole))
        return false;
    for (cw_span above = cw_span_of(whole); above.end;
         above.end = memrchr(whole, '/', (size_t)(above.end - whole)))
        if (find_in_folder(above, name, path))
            return true;
    return false;
}

/* What follows `prefix`, or NULL if `text` does not begin with it. */
static const char *behind(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

cw_status cw_urdf_locate(const cw_urdf *urdf, const cw_xml *mesh, char path[PATH_MAX])
{
    const cw_document *document = &urdf->document;
    const char *name;
    CW_TRY(cw_document_text(document, mesh, "filename", &name));
    const cw_span folder = {document->path, basename(document->path)};
    const char *packaged = behind(name, "package://");
    if (packaged) {
        if (find_in_list(urdf->def.package_path, packaged, path) ||
            find_in_list(getenv("ROS_PACKAGE_PATH"), packaged, path) ||
            find_in_list(getenv("AMENT_PREFIX_PATH"), packaged, path) ||
            find_in_ancestors(folder, packaged, path))
            return CW_OK;
        return CW_REFUSE(document, mesh, CW_ERROR_FILE,
                         "the mesh '%s' is not found: put the folder of '%.*s' on the "
                         "package path",
                         name, CW_SPAN_QUOTE(cw_span_before(cw_span_of(packaged), '/')));
    }
    const char *plain = behind(name, "file://");
    if (!plain && strstr(name, "://"))
        return CW_REFUSE(document, mesh, CW_ERROR_UNSUPPORTED,
                         "the mesh '%s' must be a path, package:// or file://", name);
    plain = plain ? plain : name;
    if (plain[0] == '/' ? exists(path, "%s", plain) : exists(path, "%.*s%s", WHOLE(folder), plain))
        return CW_OK;
    return CW_REFUSE(document, mesh, CW_ERROR_FILE, "the mesh '%s' is not found at %s", name, path);
}
