/* check_cert, and lasting certificates. */
#include "client.h"

/* A vertex at the body's origin slides from x = 1 to 3, and the face is x < 2.5. */
static void use_check_cert(void)
{
    cw_sweep sweep;
    OK(cw_sweep_between(AT(1, 0, 0), LIST(3, 0, 0, 0, 0, 0.6, 0.8), &sweep, &error));
    EXPECT(sweep.position[0] == 1 && sweep.displacement[0] == 2 && sweep.dilate == 0);
    NEAR(sweep.gamma * sweep.axis[2], 0.75, 1e-6);
    OK(cw_sweep_between(AT(1, 0, 0), AT(3, 0, 0), &sweep, &error));

    cw_cert_result result;
    cw_cert_debug pair;
    uint8_t crossings;
    cw_cert_batch batch = CW_CERT_BATCH_INIT;
    batch.vertices = (cw_window){(const float[]){9, 0, 9, 0, 9, 0}, 1, 1, 2};
    batch.faces = (cw_window){(const float[]){1, 0, 0, 2.5F}, 0, 1, 1};
    batch.sweeps = &sweep;
    batch.results = &result;
    batch.crossings = &crossings;

    OK(cw_check_cert2(&batch, &error));
    EXPECT(result.verdict == CW_VERDICT_BLOCKED && result.vertex == 1 && result.face == 0);
    EXPECT(crossings == 1);
    OK(cw_check_cert2_dbg(&batch, &pair, &error));
    EXPECT(pair.face[3] == 2.5 && pair.coefficients[0] == -1.5 && pair.coefficients[1] == 2);

    /* In the body's frame, the face is at x = 3.5. */
    OK(cw_check_cert(&batch, &error));
    EXPECT(result.verdict == CW_VERDICT_FREE && result.vertex == CW_NO_INDEX && crossings == 0);
    sweep.dilate = -1;
    OK(cw_check_cert_dbg(&batch, &pair, &error));
    EXPECT(result.verdict == CW_VERDICT_BLOCKED && pair.face[3] == 2.5);
}

static bool region_holds(const cw_window *faces, double x)
{
    const float *nx = faces->data + faces->first, *d = nx + 3 * faces->pitch;
    bool inside = true;
    for (size_t i = 0; i < faces->count; i++)
        inside &= nx[i] * x < d[i];
    return inside;
}

void use_certificates(void)
{
    use_check_cert();
    cw_checker *checker = block_in("wall.obj");
    cw_certificates *set;
    OK(cw_certificates_create(checker, &set, &error));
    uint32_t numbers[2];
    OK(cw_certificates_grow(set, AT(-1, 0, 0), 2, &numbers[0], &error));
    OK(cw_certificates_grow(set, AT(0, 0, 0), 2, &numbers[1], &error));
    EXPECT(numbers[0] == 0 && numbers[1] == CW_NO_INDEX);

    cw_verdict verdict;
    OK(cw_certificates_test(set, 0, CW_NO_INDEX, AT(-1, 0, 0), AT(-0.9, 0, 0), &verdict, &error));
    EXPECT(verdict == CW_VERDICT_FREE);
    uint8_t verdicts[2];
    cw_certificates_batch batch = CW_CERTIFICATES_BATCH_INIT;
    batch.count = 2;
    batch.from = LIST(-1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1);
    batch.first = (const uint32_t[]){0, 0};
    batch.verdicts = verdicts;
    OK(cw_certificates_test_batch(set, &batch, &error));
    EXPECT(verdicts[0] == CW_VERDICT_FREE && verdicts[1] == CW_VERDICT_UNDECIDED);
    float rows[4][CW_CERTIFICATE_FACES];
    cw_window faces;
    OK(cw_certificates_get_faces(set, 0, NULL, rows, &faces, &error));
    EXPECT(region_holds(&faces, -1) && !region_holds(&faces, -0.055));

    OK(cw_world_move(cw_checker_world(checker), "wall.obj", AT(-1, 0, 0), &error));
    OK(cw_certificates_test(set, 0, CW_NO_INDEX, AT(-1, 0, 0), NULL, &verdict, &error));
    cw_certificates_info info = CW_CERTIFICATES_INFO_INIT;
    cw_certificates_get_info(set, &info);
    EXPECT(verdict == CW_VERDICT_UNDECIDED && info.count == 1 && info.retired == 1);
    cw_certificates_destroy(set);
    cw_checker_destroy(checker);
}
