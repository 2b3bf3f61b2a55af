/* A client written from the docs of 0.1.0. Every later version must build and pass it unchanged,
 * so it shares nothing with the other tests, and asserts only what is promised. It runs in
 * ../scene. */
#ifndef FROZEN_CLIENT_H
#define FROZEN_CLIENT_H

#include <clearway/clearway.h>
#include <clearway/io.h>
#include <clearway/planner.h>
#include <clearway/plugin.h>
#include <clearway/roadmap.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern cw_error error;
extern const char *plugin_file;

void fail(const char *file, int line, const char *what) __attribute__((noreturn));

#define EXPECT(claim) ((claim) ? (void)0 : fail(__FILE__, __LINE__, #claim))
#define OK(call) EXPECT((call) == CW_OK)
#define NEAR(value, wanted, within) EXPECT(fabs((double)(value) - (wanted)) <= (within))
#define NAMED(text, wanted) EXPECT(is_named(text, wanted))

#define AT(x, y, z) ((const double[]){x, y, z, 0, 0, 0, 1})
#define LIST(...) ((const double[]){__VA_ARGS__})

bool is_named(const char *text, const char *wanted);

/* A file that may be written. The string lasts until the next call. */
const char *output(const char *name);

/* The caller destroys each checker. Its margin is 0.01. */
cw_checker *checker_of(cw_robot *robot, cw_world *world);
cw_checker *block_in(const char *world_file);
cw_checker *arm_and_post(void);

cw_result check(cw_checker *checker, const double *from, const double *to);

void use_bodies(void);
void use_arms(void);
void use_certificates(void);
void use_cameras(void);
void use_files(void);
void use_planners(void);
void use_stored_files(void);

#endif
