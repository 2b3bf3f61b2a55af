// Moves the library's structs from and to dicts, whose keys are the names of their fields.
#pragma once

#include "support.hpp"

#include <type_traits>
#include <vector>

// Keeps alive what the structs that were read point to.
class Arena
{
public:
    template <class T> T *make(size_t count)
    {
        auto items = std::make_shared<std::vector<T>>(count);
        kept.push_back(items);
        return items->data();
    }
    const char *text(nb::handle text);
    const char *const *texts(nb::handle sequence, size_t &count);
    // A copy of exactly `count` numbers.
    const double *numbers(nb::handle sequence, size_t count, const char *name);

private:
    std::vector<std::shared_ptr<void>> kept;
};

// One list of FIELDs serves both directions. In reading, a key that is missing or None leaves the
// field at its default.
class Fields
{
public:
    Fields() = default; // writes to `dict`
    Fields(nb::handle source, Arena &keeper);

    void operator()(const char *key, double &value);
    void operator()(const char *key, bool &value);
    void operator()(const char *key, uint32_t &value);
    void operator()(const char *key, uint64_t &value);
    void operator()(const char *key, const char *&value);
    void operator()(const char *key, double *values, size_t count);

    template <size_t count> void operator()(const char *key, double (&values)[count])
    {
        (*this)(key, values, count);
    }

    template <class Enum, class = std::enable_if_t<std::is_enum_v<Enum>>>
    void operator()(const char *key, Enum &value)
    {
        auto number = static_cast<uint32_t>(value);
        (*this)(key, number);
        value = static_cast<Enum>(number);
    }

    // These only read. The first gives None if the key is missing.
    nb::object get(const char *key) const;
    void numbers(const char *key, const double *&values, size_t count) const;
    void texts(const char *key, const char *const *&values, size_t &count) const;

    // A list of structs, each of which `describe` moves.
    template <class T>
    void list(const char *key, const T *&items, size_t &count, const T &initial,
              void (*describe)(Fields &, T &))
    {
        if (!arena) {
            nb::list written;
            for (size_t i = 0; i < count; i++)
                written.append(dict_of(items[i], describe));
            dict[key] = written;
        } else if (const nb::object source = get(key); !source.is_none()) {
            const nb::tuple sources(source);
            T *read = arena->make<T>(count = sources.size());
            for (size_t i = 0; i < count; i++) {
                Fields fields(sources[i], *arena);
                describe(fields, read[i] = initial);
            }
            items = read;
        }
    }

    template <class T> static nb::dict dict_of(T item, void (*describe)(Fields &, T &))
    {
        Fields fields;
        describe(fields, item);
        return fields.dict;
    }

    nb::dict dict;
    Arena *arena = nullptr; // set in reading
};

// For a `Fields fields` and a struct `item`.
#define FIELD(name) fields(#name, item.name)

// Structs that several files move.
void describe_goal(Fields &fields, cw_pose_goal &item);
struct cw_constraint;
void describe_constraint(Fields &fields, cw_constraint &item);
