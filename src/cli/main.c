/* The clearway program: picks the command, and turns what it reports into output and a status. */
#include "cli/command.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

static const cli_command *const commands[] = {
    &cli_check_command,  &cli_plan_command,  &cli_time_command,
    &cli_verify_command, &cli_info_command,  &cli_map_command,
    &cli_view_command,   &cli_bench_command, NULL};

static const cli_command *find_command(const char *name)
{
    const cli_command *const *command = commands;
    while (*command && strcmp((*command)->name, name) != 0)
        command++;
    return *command;
}

static void print_program_help(void)
{
    printf("Usage: clearway COMMAND [ARGUMENT...]\n\n"
           "Proves that a robot's motion is free of collision over its whole sweep.\n\n"
           "Commands:\n");
    for (const cli_command *const *command = commands; *command; command++)
        printf("  %-8s%s\n", (*command)->name, (*command)->summary);
    printf("\nExamples:\n"
           "  clearway plan problem.cfg -o out.path\n"
           "  clearway check problem.cfg out.path\n"
           "  clearway map frames --intrinsics 525,525,319.5,239.5 --depth-scale 1000 -o a.cwmap\n"
           "  clearway check --robot chair.obj --world house.ply out.path --margin 0.01\n\n"
           "'clearway COMMAND --help' lists a command's options; --version shows the version.\n");
}

/* Answers --help and --version, if either is there. */
static bool answer_question(const cli_command *command, const cli_arguments *arguments)
{
    const bool help = cli_value(arguments, "help"), version = cli_value(arguments, "version");
    if (help && command) {
        printf("%s", command->description);
        cli_print_options(arguments);
    } else if (help) {
        print_program_help();
    } else if (version) {
        printf("clearway %s\n", cw_version());
    }
    return help || version;
}

static void report_error(const cli_arguments *arguments, const cw_error *error, cli_report *report)
{
    cli_say("%s", error->message);
    report->exit_status = error->status == CW_ERROR_CANCELLED
                              ? CLI_EXIT_SIGNAL + cli_stopping_signal()
                              : CLI_EXIT_ERROR;
    if (report->json) {
        const char *backend = cli_value(arguments, "backend");
        (void)json_object_clear(report->json);
        cli_json_set(report->json, "backend", cli_json_text(backend ? backend : "auto"));
        cli_json_set(report->json, "error", cli_json_text(error->message));
    }
}

static int dispatch(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    const cli_command *command = find_command(name);
    const int skipped = command ? 1 : 0;
    cli_arguments arguments;
    cw_error error;
    cw_status status = cli_parse(command ? &command->syntax : &(cli_syntax){{NULL}}, argc - skipped,
                                 argv + skipped, &arguments, &error);
    const bool unknown = !command && name[0] && name[0] != '-';
    if (!unknown && answer_question(command, &arguments))
        return CLI_EXIT_YES;

    cli_report report = {CLI_EXIT_NO, cli_value(&arguments, "json") ? cli_json_start() : NULL};
    if (unknown)
        status = CLI_MISUSE(&error, "there is no command '%s': see 'clearway --help'", name);
    else if (!command)
        status = CLI_MISUSE(&error, "a command must come first: see 'clearway --help'");
    else if (status == CW_OK)
        status = command->run(&arguments, &report, &error);
    if (status != CW_OK)
        report_error(&arguments, &error, &report);
    if (report.json) {
        if (!json_object_get(report.json, "assumptions"))
            cli_json_set(report.json, "assumptions", json_array());
        (void)json_dumpf(report.json, stdout, 0);
        printf("\n");
        json_decref(report.json);
    }
    return report.exit_status;
}

int main(int argc, char **argv)
{
    /* A closed pipe or a file size limit then fails the write, like a full disk. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);

    const int status = dispatch(argc, argv);
    const bool flushed = fflush(stdout) == 0;
    if (!flushed || ferror(stdout)) {
        cli_say("cannot write to standard output%s%s", flushed ? "" : ": ",
                flushed ? "" : strerror(errno));
        return CLI_EXIT_ERROR;
    }
    /* A shell stops its loop only if the program dies of the signal. */
    if (status > CLI_EXIT_SIGNAL) {
        (void)signal(status - CLI_EXIT_SIGNAL, SIG_DFL);
        (void)raise(status - CLI_EXIT_SIGNAL);
    }
    return status;
}
