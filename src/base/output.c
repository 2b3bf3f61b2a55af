#include "base/output.h"

#include "base/fail.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40, /* as many as Linux follows */
    MOST_TEMPORARY_NAMES = 1000
};

/* Where the bytes for a file name really go. Functions here return 0 or an errno value. */
typedef struct target {
    char path[PATH_MAX]; /* with symbolic links followed */
    int descriptor;      /* the open descriptor that the name stands for, or -1 */
    bool exists;
    struct stat status;
} target;

static cw_status cannot_write(const char *file, int cause, cw_error *error)
{
    char text[128];
    return CW_FAIL(error, CW_ERROR_FILE, "%s: cannot write: %s", file,
                   strerror_r(cause, text, sizeof text));
}

/* The path of `name` in the folder that holds `path`. An absolute name stands alone. */
static int beside(const char *path, const char *name, char out[PATH_MAX])
{
    const int folder = name[0] == '/' ? 0 : (int)(basename(path) - path);
    return snprintf(out, PATH_MAX, "%.*s%s", folder, path, name) < PATH_MAX ? 0 : ENAMETOOLONG;
}

/* Opening /dev/stdout anew would lose its offset, and renaming would unlink the shell's file. */
static bool names_descriptor(const char *link)
{
    char folder[PATH_MAX], real[PATH_MAX], ours[PATH_MAX];
    return beside(link, ".", folder) == 0 && realpath(folder, real) &&
           realpath("/proc/self/fd", ours) && strcmp(real, ours) == 0;
}

/* Unlike realpath, this reaches the end of a link whose file does not exist yet. */
static int follow_links(target *to)
{
    for (int links = 0; links < MOST_LINKS; links++) {
        to->exists = lstat(to->path, &to->status) == 0;
        if (!to->exists)
            return errno == ENOENT ? 0 : errno;
        if (!S_ISLNK(to->status.st_mode))
            return 0;
        if (names_descriptor(to->path)) {
            to->descriptor = (int)strtol(basename(to->path), NULL, 10);
            return 0;
        }
        char name[PATH_MAX] = "", next[PATH_MAX];
        if (readlink(to->path, name, sizeof name - 1) < 0)
            return errno;
        if (beside(to->path, name, next) != 0)
            return ENAMETOOLONG;
        memcpy(to->path, next, sizeof next);
    }
    return ELOOP;
}

static int check_permission(const target *to)
{
    if (to->descriptor >= 0)
        return (fcntl(to->descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY ? EBADF : 0;
    if (!to->exists)
        return 0;
    if (S_ISDIR(to->status.st_mode))
        return EISDIR;
    /* A rename would succeed on a file that its owner has protected. */
    return faccessat(AT_FDCWD, to->path, W_OK, AT_EACCESS) == 0 ? 0 : errno;
}

static cw_status find_target(const char *file, target *to, cw_error *error)
{
    if (!file || !file[0])
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the output file has no name");
    *to = (target){.descriptor = -1};
    int cause = beside("", file, to->path);
    cause = cause ? cause : follow_links(to);
    cause = cause ? cause : check_permission(to);
    return cause ? cannot_write(file, cause, error) : CW_OK;
}

static bool is_replaceable(const target *to)
{
    return to->descriptor < 0 && (!to->exists || S_ISREG(to->status.st_mode));
}

/* Unlike mkstemp, this lets the umask set a new file's permissions. Returns a descriptor, or -1
 * with errno set. */
static int create_temporary(const target *to, char path[PATH_MAX])
{
    for (int attempt = 0; attempt < MOST_TEMPORARY_NAMES; attempt++) {
        char name[64];
        (void)snprintf(name, sizeof name, ".clearway-%ld-%d.tmp", (long)getpid(), attempt);
        errno = beside(to->path, name, path);
        if (errno)
            return -1;
        const int descriptor =
            open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, to->exists ? 0600 : 0666);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
    return -1;
}

/* Only root may give a file away, and some file systems have no permissions, so a refusal is no
 * failure. If the group cannot be kept, its rights do not pass to another one. */
static void inherit_access(int descriptor, const struct stat *old)
{
    const bool same_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                            fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    (void)fchmod(descriptor, old->st_mode & (same_group ? 0777 : 0707));
}

/* Takes over `descriptor`, which is negative, with errno set, if opening it failed. */
static cw_status fill(const char *file, int descriptor, bool sync, cw_output_writer writer,
                      const void *context, cw_error *error)
{
    if (descriptor < 0)
        return cannot_write(file, errno, error);
    FILE *stream = fdopen(descriptor, "w");
    if (!stream) {
        (void)close(descriptor);
        return CW_OUT_OF_MEMORY(error, "opening the output");
    }
    cw_status status = writer(stream, context, error);
    if (status == CW_OK && (fflush(stream) != 0 || ferror(stream) || (sync && fsync(descriptor))))
        status = cannot_write(file, errno, error);
    if (fclose(stream) != 0 && status == CW_OK)
        status = cannot_write(file, errno, error);
    return status;
}

cw_status cw_output_write(const char *file, cw_output_writer writer, const void *context,
                          cw_error *error)
{
    target to;
    CW_TRY(find_target(file, &to, error));
    if (!is_replaceable(&to)) {
        const int direct = to.descriptor >= 0 ? fcntl(to.descriptor, F_DUPFD_CLOEXEC, 0)
                                              : open(to.path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
        return fill(file, direct, false, writer, context, error);
    }

    char temporary[PATH_MAX];
    const int descriptor = create_temporary(&to, temporary);
    if (descriptor < 0)
        return cannot_write(file, errno, error);
    if (to.exists)
        inherit_access(descriptor, &to.status);
    cw_status status = fill(file, descriptor, true, writer, context, error);
    if (status == CW_OK && rename(temporary, to.path) != 0)
        status = cannot_write(file, errno, error);
    if (status != CW_OK)
        (void)unlink(temporary);
    return status;
}

cw_status cw_output_try(const char *file, cw_error *error)
{
    target to;
    CW_TRY(find_target(file, &to, error));
    if (!is_replaceable(&to))
        return CW_OK;
    char temporary[PATH_MAX];
    const int descriptor = create_temporary(&to, temporary);
    if (descriptor < 0)
        return cannot_write(file, errno, error);
    (void)close(descriptor);
    (void)unlink(temporary);
    return CW_OK;
}
