#include "cli/plan/roadmap.h"

#include "base/output.h"
#include "cli/setup.h"

#include <unistd.h>

static cw_status start(cw_checker *checker, const char *file, const cw_plan_request *request,
                       size_t axes, cw_roadmap **out, cw_error *error)
{
    if (axes > 0 && !request->volume_lower)
        return CLI_MISUSE(error, "%s: a new roadmap needs --volume", file);
    cw_roadmap_def def = CW_ROADMAP_DEF_INIT;
    def.volume_lower = request->volume_lower;
    def.volume_upper = request->volume_upper;
    def.seed = request->seed;
    return cw_roadmap_create(checker, &def, out, error);
}

cw_status cli_roadmap_open(cw_checker *checker, const char *file, const cw_plan_request *request,
                           size_t axes, cw_roadmap **out, cw_error *error)
{
    CW_TRY(cw_output_try(file, error));
    if (access(file, F_OK) != 0)
        return start(checker, file, request, axes, out, error);
    CW_TRY(cw_roadmap_load(checker, file, out, error));
    cw_roadmap_info info = CW_ROADMAP_INFO_INIT;
    cw_roadmap_get_info(*out, &info);
    for (size_t k = 0; k < axes && request->volume_lower; k++)
        if (info.volume_lower[k] < request->volume_lower[k] ||
            info.volume_upper[k] > request->volume_upper[k])
            return CLI_MISUSE(error, "%s: the roadmap leaves the volume: its %c runs from %g to %g",
                              file, "xyz"[k], info.volume_lower[k], info.volume_upper[k]);
    return CW_OK;
}

cw_status cli_roadmap_save(const cw_roadmap *roadmap, const char *file, const char *output,
                           cw_error *error)
{
    CW_TRY(cw_roadmap_save(roadmap, file, error));
    if (cli_same_file(file, output))
        return CLI_MISUSE(error, "%s: the output would replace the roadmap", output);
    return CW_OK;
}
