#include "bench.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

void bench_fail(const char *message)
{
    (void)fprintf(stderr, "benchmark: %s\n", message);
    exit(2);
}

void *bench_allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        bench_fail("out of memory");
    return memory;
}

static void print_processor(void)
{
    char line[256];
    char name[256] = "an unnamed processor";
    FILE *file = fopen("/proc/cpuinfo", "r");
    while (file && fgets(line, sizeof line, file))
        if (sscanf(line, "model name : %255[^\n]", name) == 1)
            break;
    if (file)
        (void)fclose(file);
    printf("Clearway %s on %s, %ld cores.\n", cw_version(), name, sysconf(_SC_NPROCESSORS_ONLN));
}

static size_t parse_count(const char *text)
{
    char *end = NULL;
    const long long count = strtoll(text, &end, 10);
    if (*end || count < 1 || count > INT32_MAX)
        bench_fail("--count takes a positive whole number, below 2^31");
    return (size_t)count;
}

bench_options bench_begin(int argc, char **argv, const char *title, const char *counted,
                          size_t default_count)
{
    static const struct option known[] = {{"problem", required_argument, NULL, 'p'},
                                          {"count", required_argument, NULL, 'c'},
                                          {"alone", no_argument, NULL, 'a'},
                                          {"help", no_argument, NULL, 'h'},
                                          {NULL, 0, NULL, 0}};
    bench_options options = {"../shared/data/rigid", "", default_count, false};
    for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (letter == 'p') {
            options.problem = optarg;
        } else if (letter == 'c') {
            options.count = parse_count(optarg);
        } else if (letter == 'a') {
            options.alone = true;
        } else {
            (void)fprintf(letter == 'h' ? stdout : stderr,
                          "%s\nusage: %s [OPTIONS] [DATA_FOLDER]\n"
                          "  --problem TEXT  only the problems whose name holds TEXT\n"
                          "  --count N       the number of %s (%zu)\n"
                          "  --alone         leave out the comparisons, as for profiling\n",
                          title, argv[0], counted, default_count);
            exit(letter == 'h' ? 0 : 2);
        }
    }
    if (optind + 1 < argc)
        bench_fail("there can be only one data folder");
    if (optind < argc)
        options.data = argv[optind];
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    printf("\n## %s\n\n%zu %s. ", title, options.count, counted);
    print_processor();
    return options;
}

static double seconds_by(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double bench_wall_seconds(void)
{
    return seconds_by(CLOCK_MONOTONIC);
}

double bench_thread_seconds(void)
{
    return seconds_by(CLOCK_THREAD_CPUTIME_ID);
}

double bench_process_seconds(void)
{
    return seconds_by(CLOCK_PROCESS_CPUTIME_ID);
}

void bench_mean_add(bench_mean *mean, double value)
{
    mean->logarithms += log(value);
    mean->count++;
}

double bench_mean_of(const bench_mean *mean)
{
    return exp(mean->logarithms / (double)mean->count);
}

static int by_value(const void *a, const void *b)
{
    const double first = *(const double *)a;
    const double second = *(const double *)b;
    return (first > second) - (first < second);
}

double bench_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, by_value);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}
