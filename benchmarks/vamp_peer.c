#include "vamp_peer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct vamp_peer {
    pid_t process;
    FILE *questions;
    FILE *answers;
};

vamp_peer *vamp_peer_start(const char *python)
{
    int down[2];
    int up[2];
    if (pipe(down) != 0 || pipe(up) != 0)
        bench_fail("cannot make a pipe to VAMP");
    const pid_t process = fork();
    if (process == 0) {
        if (dup2(down[0], STDIN_FILENO) >= 0 && dup2(up[1], STDOUT_FILENO) >= 0) {
            close(down[1]);
            execlp(python, python, VAMP_SCRIPT, (char *)NULL);
        }
        perror(python);
        _exit(2);
    }
    close(down[0]);
    close(up[1]);
    vamp_peer *peer = bench_allocate(1, sizeof *peer);
    *peer = (vamp_peer){process, fdopen(down[1], "w"), fdopen(up[0], "r")};
    if (process < 0 || !peer->questions || !peer->answers || fgetc(peer->answers) != '\n')
        bench_fail("cannot start VAMP");
    return peer;
}

void vamp_peer_stop(vamp_peer *peer)
{
    if (!peer)
        return;
    (void)fclose(peer->questions);
    (void)fclose(peer->answers);
    waitpid(peer->process, NULL, 0);
    free(peer);
}

static void send_row(vamp_peer *peer, const char *word, const double *values, size_t count)
{
    (void)fputs(word, peer->questions);
    for (size_t i = 0; i < count; i++)
        (void)fprintf(peer->questions, " %.17g", values[i]);
    (void)fputc('\n', peer->questions);
}

/* In the `box` family, VAMP's own benchmark puts boxes round cylinders, as capsules block goals. */
static void send_object(vamp_peer *peer, const cw_object_info *object, bool boxes_only)
{
    const cw_primitive *primitive = bench_primitive_of(object->shape);
    if (!primitive ||
        (primitive->kind != CW_PRIMITIVE_BOX && primitive->kind != CW_PRIMITIVE_CYLINDER))
        bench_fail("VAMP is given only boxes and cylinders");
    const double *size = primitive->size;
    send_row(peer, "pose", object->pose, POSE);
    send_row(peer, "offset", primitive->pose, POSE);
    if (primitive->kind == CW_PRIMITIVE_BOX)
        send_row(peer, "box", size, 3);
    else if (boxes_only)
        send_row(peer, "box", (double[]){2 * size[0], 2 * size[0], size[1]}, 3);
    else
        send_row(peer, "capsule", size, 2);
}

void vamp_peer_plan(vamp_peer *peer, const bench_arm_problem *problem, size_t count,
                    double *seconds)
{
    cw_object_info object = CW_OBJECT_INFO_INIT;
    for (size_t i = 0; cw_world_get_object(problem->world, i, &object); i++)
        send_object(peer, &object, strncmp(problem->name, "box/", strlen("box/")) == 0);
    send_row(peer, "start", problem->start, cw_robot_dof(problem->robot));
    send_row(peer, "goal", problem->goal, cw_robot_dof(problem->robot));
    send_row(peer, "plan", &(double){(double)count}, 1);
    (void)fflush(peer->questions);
    for (size_t i = 0; i < count; i++) {
        char line[64];
        if (!fgets(line, sizeof line, peer->answers))
            bench_fail("VAMP has stopped answering");
        seconds[i] = strtod(line, NULL);
    }
}
