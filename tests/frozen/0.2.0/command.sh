#!/usr/bin/env bash
# The commands, options and JSON keys that 0.2.0 added, and the proofs that it wrote.
# Like the client, this is never edited. It runs in the scene of 0.1.0.
#
#     command.sh PROGRAM OUTPUT_FOLDER
set -euo pipefail
program=$1
out=$2/0.2.0
mkdir -p "$out"

fail() {
    echo "clearway ${latest[*]}: $1" >&2
    cat "$out/stdout" "$out/stderr" >&2
    exit 1
}

# run STATUS ARGUMENT...
run() {
    local status=0
    latest=("${@:2}")
    "$program" "${latest[@]}" >"$out/stdout" 2>"$out/stderr" || status=$?
    ((status == $1)) || fail "the exit status is $status, not $1"
}

# says PATTERN...: standard output matches each.
says() {
    local pattern
    for pattern; do
        grep -qE -- "$pattern" "$out/stdout" || fail "the output lacks $pattern"
    done
}

# has KEY[=VALUE]...: the JSON has each. A value is a pattern for its start, without quotes.
has() {
    local item
    for item in backend "$@"; do
        [[ $item == *=* ]] || item+="="
        says "\"${item%%=*}\": *[[\" ]*${item#*=}"
    done
}

rigid=(--robot block.obj --world wall.obj)
stored=../../0.2.0/stored
urdf=(--robot arm.urdf --srdf arm.srdf)
arm=("${urdf[@]}" --world post.yaml --margin 0.01 --self-margin 0.001)
timed=("${arm[@]}" --limits ../../0.2.0/limits.yaml)
camera=(frames --intrinsics "130,130,79.5,59.5" --depth-scale 1000)

# The stored files
run 0 verify "${rigid[@]}" --margin 0.01 round.path $stored/rigid.proof
run 0 verify "${timed[@]}" $stored/over.yaml $stored/trajectory.proof --json
has verified=true assumptions self_margin=0.001
run 1 verify "${timed[@]}" --tracking 0.5 $stored/over.yaml $stored/trajectory.proof
echo "1 1 1.25 0 0 0 1" >"$out/room.path"
run 0 check --robot block.obj --world $stored/room.cwmap --map-time 3 "$out/room.path"
run 1 check --robot block.obj --world $stored/room.cwmap --map-time 3.2 "$out/room.path"

# check and view
run 0 check "${timed[@]}" $stored/over.yaml --start "-1 0 0" --tracking 0.001 --distances --json
has verdict=free distances world self clearance normal gradient
printf 'time,yaw,lift,grip\n0,1,0,0\n0.5,2,0,0\n' >"$out/fast.csv"
run 1 check "${urdf[@]}" "$out/fast.csv" --json
has breach reason=velocity_limit joint=yaw limit=1
printf 'time,x,y,yaw\n0,0,0,0\n9,0.1,0,0\n' >"$out/belt.csv"
run 1 check "${timed[@]}" $stored/over.yaml --moving "crate=sphere 0.5:$out/belt.csv@0.7 0.7 0" \
    --json
has object=crate
run 0 check "${timed[@]}" $stored/over.yaml --other-arm "far=arm.urdf:$stored/over.yaml@0 5 0" \
    --other-tracking far:0.01
run 0 check "${timed[@]}" $stored/over.yaml --base "0 0 0.2" --rest base:post --ignore-visuals \
    --move-passive --gltf-up z
run 1 check --robot left=arm.urdf --robot right=arm.urdf --base "0 -0.5 0" --still \
    <(printf '# left/yaw left/lift left/grip\n-1 0 0\n') --json
has link=[a-z]+/boom other_link=[a-z]+/boom
run 0 view "${timed[@]}" $stored/over.yaml --start "-1 0 0" -o "$out/over.html"

# plan and time
run 0 plan "${arm[@]}" --start "-1 0 0" --goal-pose "boom: 0 1 0.2 0 0 0.7071 0.7071" \
    --tool "1 0 0" --time 200 --position-tolerance 0.001 --orientation-tolerance 0.01 \
    --clearance 0 -o "$out/reach.path" --json
has solved=true goal_pose=0 goal_states=[1-9] clearance clearance_limit
run 0 plan "${timed[@]}" --start "$out/reach.path" --goal-pose "finger: 0 1.08 0.2" --linear \
    --line-distance 0.002 --line-angle 0.02 --upright finger --keep-angle 0.1 \
    -o "$out/line.yaml" --json
has solved=true line_length line_share=1 constraints duration points timing_seconds
run 1 plan "${arm[@]}" --start "-1 0 0" --goal-pose "finger: 0 3 0" -o "$out/reach.path" --json
has outcome=out_of_reach position_error orientation_error
run 1 plan "${arm[@]}" --start "-1 0 0" --goal "1 1 0" --keep-axis "boom: 0 0 1" \
    --keep-orientation finger -o "$out/reach.path" --json
has outcome=goal_breaks_constraint
run 0 time "${timed[@]}" "$out/reach.path" --speed 0.5 --no-simplify --proof "$out/time.proof" \
    -o "$out/reach.csv" --json
has verdict=free duration points timing_seconds clearance proof_bytes

# info
rm -f "$out/arm.srdf"
run 0 info --robot arm.urdf --state "0 0 0" --write-srdf "$out/arm.srdf" --json
has columns other_joints links pairs kind=adjacent exempt proved state free_state still_touching \
    written

# map
run 0 map "${camera[@]}" --off-centre --robot arm.urdf --joints <(echo 1 1 0) \
    --camera "finger@0 0 0.1" --robot-clearance 0.5 --add-to $stored/room.cwmap \
    -o "$out/room.cwmap" --json
has frames_used=2 frames_untrusted untrusted time=1.1
