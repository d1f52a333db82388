/* `spmkit cc`: gcc with the firmware runtime and libraries. */
#ifndef SW_CC_CC_H
#define SW_CC_CC_H

/* argv[0] is the command's name. Becomes gcc, so it returns only its own help's or error's status.
 */
int cc_command(int argc, char **argv);

#endif
