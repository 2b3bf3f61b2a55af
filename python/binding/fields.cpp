#include "fields.hpp"

#include <clearway/constraint.h>

#include <algorithm>
#include <limits>

namespace
{

[[noreturn]] void refuse(PyObject *type, const char *key, const char *wanted, nb::handle value)
{
    PyErr_Clear();
    PyErr_Format(type, "%s must be %s, not %R", key, wanted, value.ptr());
    throw nb::python_error();
}

double number_from(nb::handle value, const char *key)
{
    const double number = PyFloat_AsDouble(value.ptr());
    if (PyErr_Occurred())
        refuse(PyExc_TypeError, key, "a number", value);
    return number;
}

template <class Whole> Whole whole_from(nb::handle value, const char *key)
{
    const nb::object index = nb::steal(PyNumber_Index(value.ptr()));
    if (!index.is_valid())
        refuse(PyExc_TypeError, key, "a whole number", value);
    const unsigned long long whole = PyLong_AsUnsignedLongLong(index.ptr());
    if (PyErr_Occurred() || whole > std::numeric_limits<Whole>::max())
        refuse(PyExc_ValueError, key, "neither negative nor huge", value);
    return static_cast<Whole>(whole);
}

} // namespace

const char *Arena::text(nb::handle text)
{
    return (*make<std::string>(1) = text_from(text)).c_str();
}

const char *const *Arena::texts(nb::handle sequence, size_t &count)
{
    const nb::tuple items(sequence);
    const char **copies = make<const char *>(count = items.size());
    for (size_t i = 0; i < count; i++)
        copies[i] = text(items[i]);
    return copies;
}

const double *Arena::numbers(nb::handle sequence, size_t count, const char *name)
{
    const nb::object items = nb::steal(PySequence_Tuple(sequence.ptr()));
    if (!items.is_valid() || nb::len(items) != count)
        refuse(PyExc_ValueError, name, (std::to_string(count) + " numbers").c_str(), sequence);
    auto *copy = make<double>(count);
    for (size_t i = 0; i < count; i++)
        copy[i] = number_from(PyTuple_GET_ITEM(items.ptr(), i), name);
    return copy;
}

Fields::Fields(nb::handle source, Arena &keeper) : dict(nb::cast<nb::dict>(source)), arena(&keeper)
{
}

nb::object Fields::get(const char *key) const
{
    PyObject *value = PyDict_GetItemString(dict.ptr(), key);
    return value ? nb::borrow(value) : nb::borrow(Py_None);
}

void Fields::operator()(const char *key, double &value)
{
    if (!arena)
        dict[key] = value;
    else if (const nb::object given = get(key); !given.is_none())
        value = number_from(given, key);
}

void Fields::operator()(const char *key, bool &value)
{
    if (!arena) {
        dict[key] = value;
    } else if (const nb::object given = get(key); !given.is_none()) {
        const double number = PyFloat_AsDouble(given.ptr()); // so that "false" is not true
        if (number != 0 && number != 1)
            refuse(PyExc_TypeError, key, "True or False", given);
        value = number == 1;
    }
}

void Fields::operator()(const char *key, uint32_t &value)
{
    if (!arena)
        dict[key] = value;
    else if (const nb::object given = get(key); !given.is_none())
        value = whole_from<uint32_t>(given, key);
}

void Fields::operator()(const char *key, uint64_t &value)
{
    if (!arena)
        dict[key] = value;
    else if (const nb::object given = get(key); !given.is_none())
        value = whole_from<uint64_t>(given, key);
}

void Fields::operator()(const char *key, const char *&value)
{
    if (!arena)
        dict[key] = text_of(value);
    else if (const nb::object given = get(key); !given.is_none())
        value = arena->text(given);
}

void Fields::operator()(const char *key, double *values, size_t count)
{
    if (!arena)
        dict[key] = tuple_of(values, count);
    else if (const nb::object given = get(key); !given.is_none())
        std::copy_n(arena->numbers(given, count, key), count, values);
}

void Fields::numbers(const char *key, const double *&values, size_t count) const
{
    if (const nb::object given = get(key); !given.is_none())
        values = arena->numbers(given, count, key);
}

void Fields::texts(const char *key, const char *const *&values, size_t &count) const
{
    if (const nb::object given = get(key); !given.is_none())
        values = arena->texts(given, count);
}

void describe_goal(Fields &fields, cw_pose_goal &item)
{
    FIELD(link), FIELD(pose), FIELD(tool), FIELD(position_tolerance);
    FIELD(orientation_tolerance), FIELD(region), FIELD(angles), FIELD(with_next);
}

void describe_constraint(Fields &fields, cw_constraint &item)
{
    FIELD(link), FIELD(kind), FIELD(angle), FIELD(axis), FIELD(direction), FIELD(orientation);
    FIELD(tolerances), FIELD(distance), FIELD(tool);
    fields("start", item.from), fields("end", item.to);
}
