/* Reads address traces in Dinero's `din` format, traditional or extended, plain or gzipped. */
#ifndef SW_TRACE_DIN_H
#define SW_TRACE_DIN_H

#include "spmkit.h"

/* In the order of the traditional labels. */
enum din_kind {
    DIN_READ,
    DIN_WRITE,
    DIN_FETCH,
    DIN_MISCELLANEOUS,
    DIN_COPY_BACK,
    DIN_INVALIDATE
};

enum {
    DIN_MOST_ACCESS_BYTES = 1 << 16
};

struct din_record {
    enum din_kind kind;
    uint64_t address;
    uint32_t size_bytes; /* 0 copies back or invalidates everything */
};

struct din;

/* The path "-" is standard input. It outlives the reader. */
struct din *din_open(const char *path, spmkit_error *error);
void din_close(struct din *din);

/* False at the end, and after a fault in the file. */
bool din_next(struct din *din, struct din_record *record);

/* Stops the reader with a fault that names the latest line. Returns false. */
bool din_refuse(struct din *din, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The fault, or NULL. */
const char *din_fault(const struct din *din);

#endif
