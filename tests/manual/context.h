/* What the manual's fragments of C take as given. Each is compiled as the body of a function. */
#ifndef MANUAL_CONTEXT_H
#define MANUAL_CONTEXT_H

#include <clearway/clearway.h>

#include <stdio.h>
#include <string.h>

enum {
    DOF = 6,
    COUNT = 100
};

extern cw_error error;
extern cw_shape *shape;
extern cw_robot *robot, *loaded, *arm, *holding, *cell;
extern cw_world *world;
extern cw_checker *checker;
extern cw_checker_def margins;
extern cw_result result;
extern cw_plan *plan;
extern cw_plan_request request;
extern cw_trajectory *trajectory, *track;
extern cw_map *map;
extern cw_map_frame frame;
extern cw_depth_image image;
extern const void *data;
extern uint16_t millimetres[];
extern uint8_t mask[];
extern double state[], current[], joints[], measured[], setpoint[], tracking[];
extern double start[], goal[], from[], to[], states[], starts[], goals[];
extern double lower[], upper[], base_lower[], base_upper[], camera_to_world[];
extern double stamp, now, duration;
extern size_t count, width, height, point_step;
extern bool running;

int report(const char *message);
void send(const void *command);
void follow(const double *rows, size_t row_count);
void consider(const cw_plan *candidate);
void read_encoders(double *values);
const double *policy(const double *values);
void use(const double *pose);
void fuse_image(size_t index, const double *pose);

#endif
