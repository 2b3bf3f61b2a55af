/* Runs the program from a shell, in a folder that holds the example scene. */
#ifndef TESTS_CLI_PROGRAM_H
#define TESTS_CLI_PROGRAM_H

#include "io/path/folder.h"

#include <spawn.h>
#include <sys/wait.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

static inline void enter_example_scene(void)
{
    enter_folder();
    const char *const files[] = {"demo.cfg", "pane.obj", "hall.obj", "straight.path"};
    for (int i = 0; i < COUNT(files); i++) {
        char source[4096];
        (void)snprintf(source, sizeof source, "%s/%s", SCENES, files[i]);
        put_text(files[i], text_in(source));
    }
}

/* Standard output goes to the file "out" and standard error to "err". */
static inline pid_t start(const char *arguments)
{
    char line[1024];
    (void)snprintf(line, sizeof line, "exec \"$0\" >out 2>err %s", arguments);
    pid_t child;
    char *const argv[] = {"sh", "-c", line, PROGRAM, NULL};
    ck_assert_int_eq(posix_spawn(&child, "/bin/sh", NULL, NULL, argv, environ), 0);
    return child;
}

/* The exit status, or minus the signal that ended it. */
static inline int finish(pid_t child)
{
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

static inline void expect(const char *arguments, int status, const char *file, const char *words)
{
    const int found = finish(start(arguments));
    ck_assert_msg(found == status, "%s: status %d: %s", arguments, found, text_in("err"));
    ck_assert_msg(strstr(text_in(file), words), "%s: %s has '%s'", arguments, file, text_in(file));
}

#endif
