/* The functions of the C library and the compiler whose result depends on their arguments alone. */
#ifndef SW_OPTIMIZE_MEMO_LIBRARY_H
#define SW_OPTIMIZE_MEMO_LIBRARY_H

enum library_function {
    LIBRARY_UNKNOWN,
    LIBRARY_CHEAP, /* a few instructions */
    LIBRARY_MATH   /* costly, and may set errno */
};

enum library_function library_classify(const char *name);

#endif
