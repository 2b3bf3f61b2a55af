#include "cli/files.h"

#include "cli/options.h"

#include <clearway/io.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool cli_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool cli_same_place(const char *a, const char *b)
{
    if (!a || !b)
        return false;
    char folders[2][PATH_MAX];
    (void)snprintf(folders[0], PATH_MAX, "%.*s.", (int)(basename(a) - a), a);
    (void)snprintf(folders[1], PATH_MAX, "%.*s.", (int)(basename(b) - b), b);
    return cli_same_file(a, b) ||
           (strcmp(basename(a), basename(b)) == 0 && cli_same_file(folders[0], folders[1]));
}

bool cli_is_stdout(const char *file)
{
    return cli_same_file(cli_stream_or_file(file, "/dev/stdout"), "/dev/stdout") &&
           !cli_same_file(file, "/dev/null");
}

static bool is_named_as_mesh(const char *file)
{
    return cw_mesh_file_has_extension(file) && !cw_cloud_file_is_cloud(file);
}

bool cli_is_mesh(const char *file)
{
    char real[PATH_MAX];
    struct stat status;
    return realpath(file, real) && stat(real, &status) == 0 && status.st_size > 0 &&
           (is_named_as_mesh(file) || is_named_as_mesh(real));
}
