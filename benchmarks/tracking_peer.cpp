#include "tracking_peer.h"

#include "bench.h"

#include <opencv2/rgbd.hpp>

double peer_track(const sequence *frames, double *poses)
{
    cv::setNumThreads(0);
    const cw_intrinsics &k = frames->def.intrinsics;
    const cv::Mat camera = (cv::Mat_<float>(3, 3) << k.fx, 0, k.cx, 0, k.fy, k.cy, 0, 0, 1);
    const auto odometry = cv::rgbd::ICPOdometry::create(camera);
    cv::Ptr<cv::rgbd::OdometryFrame> previous;
    cv::Mat pose = cv::Mat::eye(4, 4, CV_64F);
    double seconds = 0;
    for (size_t i = 0; i < frames->count; i++) {
        const cw_depth_image image = sequence_image(frames, i);
        const cv::Mat units(int(image.height), int(image.width), CV_16U,
                            const_cast<void *>(image.pixels));
        cv::Mat depth;
        cv::Mat step;
        units.convertTo(depth, CV_32F, 1 / image.scale);
        depth.setTo(NAN, units == 0);
        const double start = bench_thread_seconds();
        auto current = cv::rgbd::OdometryFrame::create(cv::Mat(), depth);
        const bool tracked = odometry->compute(current, previous ? previous : current, step);
        seconds += i > 0 ? bench_thread_seconds() - start : 0;
        if (tracked)
            pose = pose * step;
        for (int axis = 0; axis < 3; axis++)
            poses[POSE * i + axis] = tracked ? pose.at<double>(axis, 3) : NAN;
        previous = current;
    }
    return seconds;
}
