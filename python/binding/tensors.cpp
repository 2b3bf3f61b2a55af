// Batches. Each array is one of NumPy's, or a DLPack capsule.
#include "support.hpp"

#include <nanobind/ndarray.h>

namespace
{

using Input = nb::ndarray<nb::ro>;
using Output = nb::ndarray<nb::ndim<1>, nb::c_contig>;

void require(bool holds)
{
    if (!holds)
        throw nb::value_error("an array's shape, type or device does not suit the batch");
}

template <class Tensor> cw_memory memory_of(const Tensor &tensor)
{
    const int device = tensor.device_type();
    if (device == nb::device::cpu::value)
        return CW_MEMORY_HOST;
    require(device == nb::device::cuda::value || device == nb::device::cuda_managed::value);
    return CW_MEMORY_DEVICE;
}

// `strides` has room for one for each dimension. If there are too few, that of the steps is
// missing.
cw_tensor tensor_of(const Input &input, const cw_tensor_batch &batch, size_t dof, int64_t *strides,
                    size_t dimensions)
{
    const size_t last = input.ndim() - 1;
    const bool narrow = input.dtype() == nb::dtype<float>();
    require(input.ndim() >= 2 && input.ndim() <= dimensions && input.shape(0) == batch.count &&
            input.shape(last) == dof && (narrow || input.dtype() == nb::dtype<double>()) &&
            memory_of(input) == batch.memory);
    strides[0] = input.stride(0), strides[1] = input.stride(1);
    strides[dimensions - 1] = input.stride(last);
    return {input.data(), narrow ? CW_FLOAT32 : CW_FLOAT64, strides};
}

void *data_of(const std::optional<Output> &output, const cw_tensor_batch &batch,
              nb::dlpack::dtype type)
{
    require(!output || (output->shape(0) == batch.count && output->dtype() == type &&
                        memory_of(*output) == batch.memory));
    return output ? output->data() : nullptr;
}

// States in three dimensions are chunks. The caller keeps a device's arrays while `is_busy`.
void check_tensors(const Checker &checker, const Input &states, const std::optional<Input> &starts,
                   Optional current_array, const Output &verdicts,
                   const std::optional<Output> &free_steps, const std::optional<Output> &free_until,
                   uintptr_t stream)
{
    const size_t dof = dof_of(checker);
    const In<double> current(current_array, dof, 1);
    int64_t strides[3], start_strides[2];
    require(states.ndim() >= 2);
    cw_tensor_batch batch = CW_TENSOR_BATCH_INIT;
    batch.count = states.shape(0), batch.memory = memory_of(states);
    batch.short_way = states.ndim() == 2;
    batch.steps = batch.short_way ? 1 : states.shape(1);
    batch.states = tensor_of(states, batch, dof, strides, 3);
    if (starts)
        batch.starts = tensor_of(*starts, batch, dof, start_strides, 2);
    batch.current = current;
    batch.verdicts = static_cast<uint8_t *>(data_of(verdicts, batch, nb::dtype<uint8_t>()));
    batch.free_steps = static_cast<int32_t *>(data_of(free_steps, batch, nb::dtype<int32_t>()));
    batch.free_until = data_of(free_until, batch, states.dtype());
    // NOLINTNEXTLINE(performance-no-int-to-ptr): libraries give their streams as integers
    batch.stream = reinterpret_cast<void *>(stream);
    const Turn turn(*checker.lock);
    call([&](auto error) { return cw_check_tensors(checker, &batch, error); });
}

bool is_busy(const Checker &checker)
{
    const Turn turn(*checker.lock);
    return cw_checker_is_busy(checker);
}

void wait_for_batches(const Checker &checker)
{
    const Turn turn(*checker.lock);
    call([&](auto error) { return cw_checker_wait(checker, error); });
}

} // namespace

void bind_tensors(nb::module_ &module)
{
    // A conversion would be a copy, which queued work would outlive.
    const auto array = nb::arg().noconvert();
    module.def("check_tensors", check_tensors, nb::arg(), array, nb::arg().noconvert().none(),
               nb::arg().none(), array, nb::arg().noconvert().none(), nb::arg().noconvert().none(),
               nb::arg());
    module.def("is_busy", is_busy);
    module.def("wait_for_batches", wait_for_batches);
}
