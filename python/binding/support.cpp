#include "support.hpp"

#include <chrono>
#include <cstring>
#include <pthread.h>
#include <stdexcept>
#include <unistd.h>

namespace
{

// While the interpreter exits, Python ends a daemon thread that asks for the GIL by unwinding it,
// which would abort the process from a destructor. So the thread waits for the exit instead.
void take_gil(PyThreadState *thread) noexcept
{
    try {
        PyEval_RestoreThread(thread);
    } catch (...) {
        for (;;)
            pause();
    }
}

std::atomic<unsigned> fork_count{0};
[[maybe_unused]] const int counts_forks = pthread_atfork(nullptr, nullptr, [] { fork_count++; });

void wait_for(Lock &lock)
{
    if (lock.holder == std::this_thread::get_id())
        throw std::runtime_error("a callback or a signal handler used the object that is at work");
    if (lock.forks != fork_count)
        throw std::runtime_error("another thread was using this object when the process forked");
    call_polling([&](cw_error *, WithoutGil &gil) {
        while (!lock.mutex.try_lock_for(std::chrono::milliseconds(20)) && gil.poll()) {
        }
        return CW_OK;
    });
}

bool read_floats(PyObject *sequence, size_t count, double *values)
{
    if (static_cast<size_t>(PySequence_Fast_GET_SIZE(sequence)) != count)
        return false;
    for (size_t i = 0; i < count; i++) {
        PyObject *item = PySequence_Fast_ITEMS(sequence)[i];
        if (!PyFloat_Check(item))
            return false;
        values[i] = PyFloat_AS_DOUBLE(item);
    }
    return true;
}

} // namespace

WithoutGil::WithoutGil() : thread(PyEval_SaveThread())
{
}

WithoutGil::~WithoutGil()
{
    take_gil(thread);
}

bool WithoutGil::poll(void (*work)(void *), void *context) noexcept
{
    if (raised)
        return false;
    take_gil(thread);
    try {
        if (PyErr_CheckSignals() == 0 && work)
            work(context);
    } catch (nb::python_error &error) {
        error.restore();
    } catch (const std::exception &error) {
        PyErr_SetString(PyExc_RuntimeError, error.what());
    } catch (...) { // as in take_gil
        for (;;)
            pause();
    }
    raised = PyErr_Occurred() != nullptr;
    thread = PyEval_SaveThread();
    return !raised;
}

Turn::Turn(Lock &wanted) : lock(wanted)
{
    if (!lock.mutex.try_lock())
        wait_for(lock);
    lock.holder.store(std::this_thread::get_id(), std::memory_order_relaxed);
    lock.forks.store(fork_count, std::memory_order_relaxed);
}

Turn::~Turn()
{
    lock.holder.store(std::thread::id(), std::memory_order_relaxed);
    lock.mutex.unlock();
}

void raise_unless_ok(cw_status status, const cw_error &error)
{
    if (PyErr_Occurred())
        throw nb::python_error();
    if (status == CW_OK)
        return;
    const nb::object exception = nb::module_::import_("clearway._errors")
                                     .attr("from_status")(int{status}, nb::bytes(error.message));
    PyErr_SetObject(exception.type().ptr(), exception.ptr());
    throw nb::python_error();
}

Array::Array(Optional array, size_t row_bytes, size_t rows, bool writable)
{
    if (!array || array->is_none())
        return;
    const int flags = PyBUF_C_CONTIGUOUS | (writable ? PyBUF_WRITABLE : 0);
    if (PyObject_GetBuffer(array->ptr(), &view, flags) != 0)
        throw nb::python_error();
    const auto bytes = static_cast<size_t>(view.len);
    count = bytes / row_bytes;
    if (bytes % row_bytes != 0 || (rows != any && count != rows)) {
        PyBuffer_Release(&view);
        throw nb::value_error("an array has the wrong size");
    }
}

Array::~Array()
{
    PyBuffer_Release(&view);
}

bool State::read(nb::handle state, size_t dof)
{
    if (PyList_CheckExact(state.ptr()) || PyTuple_CheckExact(state.ptr()))
        return read_floats(state.ptr(), dof, values);
    // A subclass may mean more than its buffer holds, as a masked array does.
    if (PyType_HasFeature(Py_TYPE(state.ptr()), Py_TPFLAGS_HEAPTYPE))
        return false;
    Py_buffer view;
    if (PyObject_GetBuffer(state.ptr(), &view, PyBUF_ND | PyBUF_FORMAT) != 0) {
        PyErr_Clear();
        return false;
    }
    const bool fits = view.ndim == 1 && static_cast<size_t>(view.len) == dof * sizeof(double) &&
                      view.format && std::strcmp(view.format, "d") == 0;
    if (fits)
        std::memcpy(values, view.buf, dof * sizeof(double));
    PyBuffer_Release(&view);
    return fits;
}

const double *State::valid(nb::handle state, const cw_robot *robot)
{
    if (!read(state, cw_robot_dof(robot)))
        throw nb::value_error("a state has the wrong size or type");
    cw_error error;
    raise_unless_ok(cw_robot_validate_state(robot, values, &error), error);
    return values;
}

std::string text_from(nb::handle text)
{
    if (!PyUnicode_Check(text.ptr()) && !PyBytes_Check(text.ptr())) {
        PyErr_Format(PyExc_TypeError, "%R is not a string", text.ptr());
        throw nb::python_error();
    }
    const nb::object bytes =
        PyBytes_Check(text.ptr())
            ? nb::borrow(text)
            : nb::steal(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogateescape"));
    char *characters = nullptr;
    if (!bytes.is_valid() || PyBytes_AsStringAndSize(bytes.ptr(), &characters, nullptr) != 0)
        throw nb::python_error();
    return characters;
}

nb::object text_of(const char *text)
{
    if (!text)
        return nb::none();
    const auto length = static_cast<Py_ssize_t>(std::strlen(text));
    PyObject *decoded = PyUnicode_DecodeUTF8(text, length, "surrogateescape");
    if (!decoded)
        throw nb::python_error();
    return nb::steal(decoded);
}

nb::tuple tuple_of(const double *values, size_t count)
{
    nb::list items;
    for (size_t i = 0; i < count; i++)
        items.append(values[i]);
    return nb::tuple(items);
}

nb::bytes record_of(const void *record, size_t size, const char *object)
{
    const size_t length = object ? std::strlen(object) : 0;
    PyObject *bytes = PyBytes_FromStringAndSize(nullptr, static_cast<Py_ssize_t>(size + length));
    if (!bytes)
        throw nb::python_error();
    std::memcpy(PyBytes_AS_STRING(bytes), record, size);
    if (object)
        std::memcpy(PyBytes_AS_STRING(bytes) + size, object, length);
    return nb::steal<nb::bytes>(bytes);
}

nb::bytes record_of(const cw_checker *checker, const cw_result &result)
{
    return record_of(&result, sizeof result, cw_checker_object_name(checker, result.object));
}
