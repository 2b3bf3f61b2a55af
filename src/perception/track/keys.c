#define CW_DOUBLE
#include "perception/track/keys.h"

/* How far the points that it sees may be out of place. */
static double uncertainty(const cw_key *key)
{
    const cw_pose_error error = cw_covariance_errors(&key->covariance, key->pose);
    return error.position + key->depth / 2 * error.rotation;
}

int cw_keys_best(const cw_keys *keys, pose camera, int otherwise)
{
    int best = otherwise;
    double least = INFINITY;
    for (int i = 0; i < keys->count; i++) {
        const cw_key *key = &keys->at[i];
        const double own = cw_key_distance(key, camera) < key->reach ? uncertainty(key) : INFINITY;
        best = own < least ? i : best;
        least = fmin(own, least);
    }
    return best;
}

int cw_keys_nearest(const cw_keys *keys, pose camera, double within, bool bounded, int except)
{
    int nearest = -1;
    for (int i = 0; i < keys->count; i++) {
        if (i == except || (bounded && !cw_covariance_is_bounded(&keys->at[i].covariance)))
            continue;
        const double distance = cw_key_distance(&keys->at[i], camera);
        nearest = distance < within ? i : nearest;
        within = fmin(distance, within);
    }
    return nearest;
}

static int most_redundant(const cw_keys *keys)
{
    int nearest[2] = {0, 1};
    double least = INFINITY;
    for (int i = 0; i < keys->count; i++)
        for (int j = i + 1; j < keys->count; j++) {
            const double distance = cw_key_distance(&keys->at[i], keys->at[j].pose);
            if (distance < least) {
                least = distance;
                nearest[0] = i;
                nearest[1] = j;
            }
        }
    return nearest[uncertainty(&keys->at[nearest[1]]) >= uncertainty(&keys->at[nearest[0]])];
}

int cw_keys_add(cw_keys *keys, pose camera, const cw_matrix6 *covariance, double depth,
                double speed)
{
    const bool full = keys->count == CW_MAX_KEYS;
    const int index = full ? most_redundant(keys) : keys->count++;
    const int filled = keys->spare;
    keys->spare = full ? keys->at[index].pyramid : keys->count;
    keys->at[index] = (cw_key){filled, camera, *covariance, depth, speed, INFINITY};
    return index;
}
