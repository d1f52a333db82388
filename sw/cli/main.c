#include <stdio.h>

#include "spmkit.h"

int main(void)
{
    puts("spmkit " SPMKIT_VERSION);
    return 0;
}
