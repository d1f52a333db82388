/* The results of `compare`. */
#ifndef SW_COMPARE_REPORT_H
#define SW_COMPARE_REPORT_H

#include "sw/compare/standings.h"

/* One program gets every figure. Several get a speedup each, and geometric means. */
void compare_print(const struct standings *standings, FILE *file);

/* The first and the last lines of that report: what was compared, and the answer. */
void compare_print_heading(const struct standings *standings, FILE *file);
void compare_print_conclusion(const struct standings *standings, FILE *file);

void compare_save_json(const struct standings *standings, const char *path);
void compare_save_html(const struct standings *standings, const char *path);

#endif
