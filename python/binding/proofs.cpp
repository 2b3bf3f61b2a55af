// Proof files, check_cert and lasting certificates.
#include "fields.hpp"

extern "C" {
#include "proof/verify/verify.h"
}

namespace
{

nb::bytes prove(const Checker &checker, Optional state_array, Optional timed, bool short_way)
{
    const In<double> states(state_array, dof_of(checker));
    cw_proof_def def = CW_PROOF_DEF_INIT;
    def.states = states, def.count = states.count, def.short_way = short_way;
    def.trajectory = trajectory_or_null(timed);
    def.callback = [](void *gil, size_t, size_t) { return static_cast<WithoutGil *>(gil)->poll(); };
    Handle<cw_proof> proof;
    const Turn turn(*checker.lock);
    call_polling([&](cw_error *error, WithoutGil &gil) {
        def.context = &gil;
        cw_proof *made = nullptr;
        const cw_status status = cw_proof_create(checker, &def, &made, error);
        proof = own(made, cw_proof_destroy);
        return status;
    });
    size_t size = 0;
    const uint8_t *bytes = cw_proof_bytes(proof, &size);
    return nb::bytes(bytes, size);
}

nb::dict findings_of(verify_result item)
{
    Fields fields;
    FIELD(verified), FIELD(step), FIELD(leaves), FIELD(incomplete), FIELD(long_steps);
    fields.dict["reason"] = text_of(item.step ? item.reason : nullptr);
    return fields.dict;
}

nb::dict verify(const Robot &robot, const World &world, Optional state_array, Optional timed,
                nb::handle bytes, const nb::dict &options)
{
    const In<double> states(state_array, cw_robot_dof(robot));
    const In<uint8_t> proof(bytes, 1);
    const cw_trajectory *trajectory = trajectory_or_null(timed);
    const World still = create(
        cw_world_release, [&](auto out, auto error) { return cw_world_copy(world, out, error); });
    double self_margin = 0;
    bool short_way = false;
    verify_claim item = {robot, still, states, states.count, 0, 0, &self_margin};
    Arena arena;
    Fields fields(options, arena);
    FIELD(margin), FIELD(tolerance);
    fields("self_margin", self_margin), fields("short_way", short_way);
    verify_result result = {};
    const auto verify_path = short_way ? verify_short_way : verify_proof;
    call([&](auto error) {
        return trajectory ? verify_trajectory(&item, trajectory, proof, proof.count, &result, error)
                          : verify_path(&item, proof, proof.count, &result, error);
    });
    return findings_of(result);
}

// The vertices and the faces have a row for each coordinate.
void check_cert(nb::handle vertex_array, nb::handle face_array, nb::handle sweep_array,
                nb::handle result_array, Optional crossing_array, const nb::dict &options)
{
    const In<float> vertices(vertex_array, 3), faces(face_array, 4);
    const In<cw_sweep> sweeps(sweep_array, 1);
    const Out<cw_cert_result> results(result_array, 1, sweeps.count);
    if (vertices.count == 0 || faces.count == 0)
        throw nb::value_error("check_cert needs a vertex and a face");
    const Out<uint8_t> crossings(crossing_array, vertices.count * faces.count, sweeps.count);
    cw_cert_batch item = CW_CERT_BATCH_INIT;
    item.vertices = {vertices, 0, vertices.count, vertices.count};
    item.faces = {faces, 0, faces.count, faces.count};
    item.sweeps = sweeps, item.sweep_count = sweeps.count;
    item.results = results, item.crossings = crossings;
    Arena arena;
    Fields fields(options, arena);
    bool in_world = false;
    FIELD(backend), FIELD(threads), fields("in_world", in_world);
    call([&](auto error) { return (in_world ? cw_check_cert2 : cw_check_cert)(&item, error); });
}

nb::bytes sweep_between(nb::handle start, nb::handle end)
{
    const In<double> from(start, 7, 1), to(end, 7, 1);
    cw_sweep sweep;
    call([&](auto error) { return cw_sweep_between(from, to, &sweep, error); });
    return nb::bytes(&sweep, sizeof sweep);
}

// It takes its turns with the checker's lock, and is destroyed before the checker.
struct Certificates {
    Checker checker;
    Handle<cw_certificates> handle;
};

Certificates create_certificates(const Checker &checker)
{
    const Turn turn(*checker.lock);
    return {checker, create(cw_certificates_destroy, [&](auto out, auto error) {
                return cw_certificates_create(checker, out, error);
            })};
}

uint32_t grow(const Certificates &set, nb::handle state, double extent)
{
    State at;
    at.valid(state, cw_checker_robot(set.checker));
    uint32_t grown = CW_NO_INDEX;
    const Turn turn(*set.checker.lock);
    call([&](auto error) {
        return cw_certificates_grow(set.handle, at.values, extent, &grown, error);
    });
    return grown;
}

int test(const Certificates &set, uint32_t first, uint32_t second, nb::handle start, nb::handle end)
{
    State from, to;
    from.valid(start, cw_checker_robot(set.checker)), to.valid(end, cw_checker_robot(set.checker));
    cw_verdict verdict = CW_VERDICT_UNDECIDED;
    const Turn turn(*set.checker.lock);
    call([&](auto error) {
        return cw_certificates_test(set.handle, first, second, from.values, to.values, &verdict,
                                    error);
    });
    return verdict;
}

nb::tuple faces_of(const Certificates &set, uint32_t certificate, nb::handle frame_array)
{
    const In<double> frame(frame_array, 7, 1);
    float rows[4][CW_CERTIFICATE_FACES] = {};
    cw_window faces = {};
    const Turn turn(*set.checker.lock);
    call([&](auto error) {
        return cw_certificates_get_faces(set.handle, certificate, frame, rows, &faces, error);
    });
    return nb::make_tuple(nb::bytes(static_cast<const void *>(rows), sizeof rows), faces.first,
                          faces.count);
}

} // namespace

void bind_proofs(nb::module_ &module)
{
    module.def("prove", prove);
    module.def("verify", verify);
    module.def("check_cert", check_cert);
    module.def("sweep_between", sweep_between);
    nb::class_<Certificates>(module, "Certificates")
        .def_static("create", create_certificates)
        .def("grow", grow)
        .def("test", test)
        .def("faces", faces_of);
}
