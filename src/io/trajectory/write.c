/* Writing a trajectory as a JointTrajectory or a table. */
#include "io/path/write.h"
#include "io/trajectory/points.h"

#include <math.h>
#include <string.h>

typedef struct writer {
    cw_trajectory_def def;
    cw_layout layout;
    bool as_table;
} writer;

static size_t derivatives_of(const cw_trajectory_def *def, size_t point)
{
    const size_t most = (def->velocities != NULL) + (def->accelerations != NULL);
    return def->derivatives && def->derivatives[point] < most ? def->derivatives[point] : most;
}

static const double *row_of(const writer *w, size_t order, size_t point)
{
    const double *const rows[] = {w->def.positions, w->def.velocities, w->def.accelerations};
    return rows[order] + point * w->layout.dof;
}

/* YAML 1.1 takes a number for a float only if it has a point. */
static void write_float(FILE *stream, double value)
{
    const cw_number_text number = cw_number_spell(value);
    const int digits = (int)strcspn(number.text, "e");
    (void)fprintf(stream, "%.*s%s%s", digits, number.text, strchr(number.text, '.') ? "" : ".0",
                  number.text + digits);
}

static void write_quoted(FILE *stream, const char *name)
{
    (void)fputc('"', stream);
    for (; *name; name++) {
        const unsigned char c = (unsigned char)*name;
        (void)fprintf(stream, c < ' ' || strchr("\"\\\x7f", c) ? "\\x%02x" : "%c", c);
    }
    (void)fputc('"', stream);
}

static void write_point(FILE *stream, const writer *w, size_t point)
{
    static const char *const keys[] = {"- positions", "  velocities", "  accelerations"};
    for (size_t order = 0; order < CW_ORDERS; order++) {
        (void)fprintf(stream, "%s: [", keys[order]);
        for (size_t i = 0; order <= derivatives_of(&w->def, point) && i < w->layout.dof; i++) {
            (void)fputs(i ? ", " : "", stream);
            write_float(stream, row_of(w, order, point)[i]);
        }
        (void)fputs("]\n", stream);
    }
    const long long nanoseconds = llround(w->def.times[point] * 1e9);
    (void)fprintf(stream, "  time_from_start: {sec: %lld, nanosec: %lld}\n",
                  nanoseconds / 1000000000, nanoseconds % 1000000000);
}

static void write_message(FILE *stream, const void *context)
{
    const writer *w = context;
    (void)fputs("joint_names: [", stream);
    for (size_t i = 0; i < w->layout.dof; i++) {
        (void)fputs(i ? ", " : "", stream);
        write_quoted(stream, w->layout.names[i]);
    }
    (void)fputs("]\npoints:\n", stream);
    for (size_t point = 0; point < w->def.point_count && !ferror(stream); point++)
        write_point(stream, w, point);
}

static bool has_column(const writer *w, size_t order, size_t coordinate)
{
    return order == 0 ||
           (order <= derivatives_of(&w->def, 0) && cw_layout_is_curved(&w->layout, coordinate));
}

static const char *const suffixes[CW_ORDERS] = {"", "_vel", "_acc"};

static void write_table(FILE *stream, const void *context)
{
    const writer *w = context;
    const size_t dof = w->layout.dof;
    (void)fputs("time", stream);
    for (size_t i = 0; i < CW_ORDERS * dof; i++)
        if (has_column(w, i / dof, i % dof)) {
            (void)fputc(',', stream);
            cw_name_write(stream, w->layout.names[i % dof]);
            (void)fputs(suffixes[i / dof], stream);
        }
    for (size_t point = 0; point < w->def.point_count && !ferror(stream); point++) {
        (void)fprintf(stream, "\n%s", cw_number_spell(w->def.times[point]).text);
        for (size_t i = 0; i < CW_ORDERS * dof; i++)
            if (has_column(w, i / dof, i % dof))
                (void)fprintf(stream, ",%s",
                              cw_number_spell(row_of(w, i / dof, point)[i % dof]).text);
    }
    (void)fputc('\n', stream);
}

/* Whether a joint has the name of another column: "time", or "a_vel" beside a joint "a". */
static bool names_clash(const cw_layout *layout)
{
    cw_layout others = *layout;
    for (size_t i = 0; i < layout->dof && layout->joints; i++) {
        others.names[i] = "\n";
        const cw_span name = cw_span_of(layout->names[i]);
        const cw_column_kind kind = cw_column_named(&others, name).kind;
        if (cw_span_is(name, "time") || kind == CW_COLUMN_VELOCITY ||
            kind == CW_COLUMN_ACCELERATION)
            return true;
        others.names[i] = layout->names[i];
    }
    return false;
}

static cw_status require_fit(const writer *w, cw_error *error)
{
    if (w->def.degree > 1)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "no trajectory file can hold control points");
    if (w->as_table && names_clash(&w->layout))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "a joint has the name of another column of the table: write .yaml");
    for (size_t i = 0; i < w->def.point_count; i++) {
        const double time = w->def.times[i];
        if (w->as_table && derivatives_of(&w->def, i) != derivatives_of(&w->def, 0))
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "points 0 and %zu differ in the derivatives that they give, which a "
                           "table cannot hold: write .yaml",
                           i);
        if (!w->as_table && (time > INT32_MAX || (double)llround(time * 1e9) / 1e9 != time))
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "point %zu is at %.17g s, but a JointTrajectory holds only whole "
                           "nanoseconds, below 2^31 s",
                           i, time);
    }
    return CW_OK;
}

bool cw_trajectory_file_has_extension(const char *file)
{
    return file && CW_HAS_EXTENSION(file, ".yaml", ".yml", ".csv");
}

cw_status cw_trajectory_file_write(const char *file, const cw_trajectory *trajectory,
                                   cw_error *error)
{
    if (!file || !trajectory)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the file's name or the trajectory is NULL");
    if (!cw_trajectory_file_has_extension(file))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "%s: a trajectory's file must end in .yaml, .yml or .csv", file);
    writer w = {.def = CW_TRAJECTORY_DEF_INIT, .as_table = CW_HAS_EXTENSION(file, ".csv")};
    cw_trajectory_get_def(trajectory, &w.def);
    cw_layout_of_robot(&w.layout, cw_trajectory_robot(trajectory), 1);
    CW_TRY(require_fit(&w, error));
    return cw_text_write(file, w.as_table ? write_table : write_message, &w, error);
}
