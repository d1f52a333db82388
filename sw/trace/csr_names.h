/* The control and status registers that the core has, by name. */
#ifndef SW_TRACE_CSR_NAMES_H
#define SW_TRACE_CSR_NAMES_H

struct csr_name {
    unsigned number;
    const char *name;
};

/* Ended by one with no name. */
extern const struct csr_name csr_names[];

#endif
