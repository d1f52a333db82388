/* Each command takes its own name as argv[0], and returns the status to exit with. */
#ifndef SW_CLI_COMMANDS_H
#define SW_CLI_COMMANDS_H

int run_command(int argc, char **argv);
int replay_command(int argc, char **argv);
int compare_command(int argc, char **argv);
int profile_command(int argc, char **argv);
int sweep_command(int argc, char **argv);
int estimate_command(int argc, char **argv);
int optimize_command(int argc, char **argv);
int bind_command(int argc, char **argv);
int export_command(int argc, char **argv);
int upload_command(int argc, char **argv);

#endif
