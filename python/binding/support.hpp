// What the files of the binding share. The binding does only what Python cannot do safely or
// quickly: it owns handles, checks the size of each array, and gives up the GIL. Names, defaults,
// conversions and words are in the package, and _core.pyi lists what is here.
#pragma once

#include <clearway/clearway.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

namespace nb = nanobind;

// An argument that may be None, which nanobind refuses for an nb::handle.
using Optional = std::optional<nb::handle>;

// A borrowed handle shares the ownership of the one that it was borrowed from.
template <class T> struct Handle {
    std::shared_ptr<T> owner;
    operator T *() const
    {
        return owner.get();
    }
};

template <class T> Handle<T> own(T *handle, void (*release)(T *))
{
    return {std::shared_ptr<T>(handle, release)};
}

template <class T, class Lender> Handle<T> borrow(T *handle, const Handle<Lender> &lender)
{
    return {std::shared_ptr<T>(lender.owner, handle)};
}

using Shape = Handle<cw_shape>;
using World = Handle<cw_world>;
using Robot = Handle<cw_robot>;
using Trajectory = Handle<cw_trajectory>;

inline const cw_trajectory *trajectory_or_null(Optional given)
{
    return given ? nb::cast<const Trajectory &>(*given).owner.get() : nullptr;
}

// Gives up the GIL while it lives.
class WithoutGil
{
public:
    WithoutGil();
    ~WithoutGil();
    WithoutGil(const WithoutGil &) = delete;
    WithoutGil &operator=(const WithoutGil &) = delete;

    // For a callback on the same thread. Takes the GIL, runs signal handlers, and then `work`, if
    // there is any. False if one of them raised: `call` then raises that.
    bool poll(void (*work)(void *) = nullptr, void *context = nullptr) noexcept;

private:
    PyThreadState *thread;
    bool raised = false;
};

// Serves a handle to one thread at a time.
struct Lock {
    std::timed_mutex mutex;
    std::atomic<std::thread::id> holder;
    std::atomic<unsigned> forks{0}; // of the process, when it was taken
};

// Holds a lock while it lives. It is made with the GIL, and waits without. It raises where waiting
// would never end, and on Ctrl-C.
class Turn
{
public:
    explicit Turn(Lock &wanted);
    ~Turn();
    Turn(const Turn &) = delete;
    Turn &operator=(const Turn &) = delete;

private:
    Lock &lock;
};

// A handle that serves one thread at a time: use it only during a Turn.
template <class T> struct Locked : Handle<T> {
    explicit Locked(Handle<T> handle) : Handle<T>(std::move(handle))
    {
    }
    std::shared_ptr<Lock> lock = std::make_shared<Lock>();
};

using Checker = Locked<cw_checker>;

inline size_t dof_of(const Checker &checker)
{
    return cw_robot_dof(cw_checker_robot(checker));
}

// Raises what a callback raised, or else the exception for a status other than CW_OK.
void raise_unless_ok(cw_status status, const cw_error &error);

// Runs `function(error, gil)` without the GIL, and raises if it fails.
template <class Function> void call_polling(Function function)
{
    cw_error error;
    cw_status status = CW_OK;
    {
        WithoutGil gil;
        status = function(&error, gil);
    }
    raise_unless_ok(status, error);
}

// The same, for `function(error)`.
template <class Function> void call(Function function)
{
    call_polling([&](cw_error *error, WithoutGil &) { return function(error); });
}

// The same, for `function(out, error)`, which makes a handle.
template <class T, class Function> Handle<T> create(void (*release)(T *), Function function)
{
    T *made = nullptr;
    call([&](cw_error *error) { return function(&made, error); });
    return own(made, release);
}

// The memory of a packed array, or none for None.
class Array
{
public:
    static constexpr size_t any = SIZE_MAX;

    // It has `rows` rows of `row_bytes`, or raises.
    Array(Optional array, size_t row_bytes, size_t rows, bool writable);
    ~Array();
    Array(const Array &) = delete;
    Array &operator=(const Array &) = delete;

    size_t count = 0; // of rows

protected:
    Py_buffer view{};
};

template <class T> struct In : Array {
    In(Optional array, size_t width, size_t rows = any)
        : Array(array, width * sizeof(T), rows, false)
    {
    }
    operator const T *() const
    {
        return static_cast<const T *>(view.buf);
    }
};

template <class T> struct Out : Array {
    Out(Optional array, size_t width, size_t rows = any)
        : Array(array, width * sizeof(T), rows, true)
    {
    }
    operator T *() const
    {
        return static_cast<T *>(view.buf);
    }
};

// A copy of one state, which no other thread can change once it is validated.
struct State {
    double values[CW_MAX_JOINTS];

    // False unless `state` is a plain array of `dof` doubles, or a list or tuple of as many floats.
    bool read(nb::handle state, size_t dof);
    // The same, but it raises unless the robot accepts the state.
    const double *valid(nb::handle state, const cw_robot *robot);
};

// From str or bytes. It raises if there is a NUL in it.
std::string text_from(nb::handle text);
// A str, or None for NULL. Bytes that are not UTF-8 come back unchanged through text_from.
nb::object text_of(const char *text);
nb::tuple tuple_of(const double *values, size_t count);

// A cw_result or cw_distance, and then the name of its object: see clearway._records.
nb::bytes record_of(const void *record, size_t size, const char *object);
// The same, during the Turn of the query that gave it.
nb::bytes record_of(const cw_checker *checker, const cw_result &result);

void bind_shapes(nb::module_ &module);
void bind_worlds(nb::module_ &module);
void bind_robots(nb::module_ &module);
void bind_files(nb::module_ &module);
void bind_checkers(nb::module_ &module);
void bind_guards(nb::module_ &module);
void bind_tensors(nb::module_ &module);
void bind_planners(nb::module_ &module);
void bind_trajectories(nb::module_ &module);
void bind_proofs(nb::module_ &module);
void bind_maps(nb::module_ &module);
void bind_viewer(nb::module_ &module);
