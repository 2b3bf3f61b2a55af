#include <clearway/clearway.h>

int main(void)
{
    cw_world *world;
    const cw_status status = cw_world_create(&world, NULL);
    cw_world_release(world);
    return status != CW_OK;
}
