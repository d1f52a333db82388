#include <stdlib.h>

#include "spmkit.h"

/* The build sets this to the checkout. */
#ifndef DATA_DIRECTORY
#define DATA_DIRECTORY "."
#endif

const char *spmkit_data_directory(void)
{
    const char *chosen = getenv("SPMKIT_DATA");

    return chosen && *chosen ? chosen : DATA_DIRECTORY;
}
