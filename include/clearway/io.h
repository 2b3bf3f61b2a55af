/* All of libclearway_io, which reads and writes files. */
#ifndef CLEARWAY_IO_H
#define CLEARWAY_IO_H

#include <clearway/cloud_file.h>
#include <clearway/frames_file.h>
#include <clearway/map_file.h>
#include <clearway/mesh_file.h>
#include <clearway/moveit_file.h>
#include <clearway/octomap_file.h>
#include <clearway/path_file.h>
#include <clearway/scene_file.h>
#include <clearway/srdf_file.h>
#include <clearway/trajectory_file.h>
#include <clearway/urdf_file.h>

#endif
