#!/usr/bin/env bash
# Every option, exit status and JSON key of the command in 0.1.0, and the proofs that it wrote.
# Like the client, this is never edited. It runs in scene/.
#
#     command.sh PROGRAM OUTPUT_FOLDER
set -euo pipefail
program=$1
out=$2
rm -f "$out/command.roadmap"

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
urdf=(--robot arm.urdf --srdf arm.srdf --group reach --package-path ..)
arm=("${urdf[@]}" --world post.yaml)
room=(--robot block.obj --world ../stored/room.cwmap)
checker=(--margin 0.01 --tolerance 0.0001 --backend scalar --threads 1 --work-limit 1000000)
camera=(frames --intrinsics "130,130,79.5,59.5" --depth-scale 1000)

run 0 --version
says '[0-9]+\.[0-9]+\.[0-9]+'
for command in check plan verify map view bench; do
    run 0 "$command" --help
    says --json
done
run 0 -h
run 2 no-such-command

# The stored proofs
run 0 verify "${rigid[@]}" "${checker[@]}" round.path ../stored/rigid.proof --json
has verified=true step=null reason=null leaves=[1-9] verify_seconds
run 0 verify "${arm[@]}" --margin 0.01 over.path ../stored/arm.proof
run 0 verify "${room[@]}" --margin 0.01 room.path ../stored/map.proof
run 1 verify "${rigid[@]}" --margin 0.2 round.path ../stored/rigid.proof --json
has verified=false step=[a-z] reason

# check
run 0 check wall.cfg round.path "${checker[@]}" --proof "$out/command.proof" --json
has backend=scalar margin=0.01 tolerance=0.0001 uncertainty load_seconds check_seconds \
    verdict=free verdicts=free proof_seconds proof_bytes=[1-9]
run 0 verify wall.cfg round.path "$out/command.proof" --margin 0.01
run 1 check wall.cfg through.path --solids --motion rational --backend cpu --json
has verdict=blocked witness reason segment=0 line=1 time=0 object=wall.obj distance robot_point \
    other_point robot_piece other_piece long_way=false
run 1 check "${rigid[@]}" --surfaces --motions motions.txt
[[ $(grep -oE '^[a-z]+' "$out/stdout" | xargs) == "free blocked" ]] || fail "the verdicts differ"
run 1 check --robot block.obj --world points.pcd --point-radius 0.125 through.path --json
has point_radius=0.125 reason=contact
run 1 check "${room[@]}" through.path --json
has reason=unknown
run 0 check "${room[@]}" through.path --unknown-free
run 1 check "${arm[@]}" over.path --hold grip=0.1 --link-margin boom=0.5 --json
has joints=yaw link=boom other_link=null object=post
run 0 check "${arm[@]}" over.path --link-margin boom=0.5 --allow boom:post
run 1 check "${arm[@]}" over.path --attach "load=boom:sphere 0.1@0.9 0 -0.4" --json
has link=load
run 2 check wall.cfg missing.path --json
has error
run 2 check wall.cfg round.path --margin -1

# plan
run 0 plan wall.cfg --planner prm --param neighbours=8 --seed 2 --time 200 --no-simplify \
    --roadmap "$out/command.roadmap" --proof "$out/command.proof" -o "$out/command.path" --json
has solved=true outcome=solved plan_seconds simplify_seconds load_seconds states=[1-9] length \
    nodes checks planner=prm figures proof_bytes
run 0 verify wall.cfg "$out/command.path" "$out/command.proof"
run 0 plan "${arm[@]}" --request request.yaml --time 200 --output -
says '^-1 0$' '^1 0$'
run 1 plan "${rigid[@]}" --motion planar --start "-1 0 0" --goal "0 0 0" --volume "-2 -2 2 2" \
    -o "$out/command.path" --json
has solved=false outcome=goal_not_free witness
run 0 plan --list-planners --json
has planners help parameters default least most whole \
    name={rrt-connect,rrt,rrt-star,prm,prm-star,lazy-prm}\" \
    name={range,samples,narrow,goal_bias,path_bias,informed,certificates,neighbours,threads}\"

# map
run 0 map "${camera[@]}" --first-pose "5 0 0 0 0 0 1" --backend cpu --threads 1 \
    --trajectory "$out/track.txt" --surface "$out/surface.ply" -o "$out/command.cwmap" --json
has map tracked=true voxel=0.05 frames=2 frames_used=2 frames_refused=0 refusals free_volume \
    occupied_volume load_seconds track_seconds fuse_seconds
echo "0 1" >"$out/joints.path"
run 0 map "${camera[@]}" --poses poses.txt --time-offset 0.05 --max-gap 0.2 --voxel 0.125 \
    --range 3 --depth-error 0.01 --depth-growth 0 --pixel-error 1 --position-error 0 \
    --rotation-error 0 --clear-after 1 --free "0 0 0 1 1 1" --mask mask.png "${urdf[@]}" \
    --joints "$out/joints.path" --mask-padding 0.01 --mask-near 0.5 -o "$out/command.cwmap" --json
has tracked=false voxel=0.125 frames_used=1 frames_refused=1 reason count=1 first

# view and bench
run 0 view wall.cfg round.path --trajectory "$out/track.txt" -o "$out/command.html" --json
has verdict=free
run 1 view wall.cfg through.path -o -
says '</html>'
run 0 bench wall.cfg --runs 2 --time 200 --seed 3 -o "$out/command.log" --json
has log interrupted=false ignored planners name planner=rrt-connect runs=2 solved=2 mean_seconds \
    mean_length
