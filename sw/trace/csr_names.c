#include "sw/trace/csr_names.h"

const struct csr_name csr_names[] = {
    {0x300, "mstatus"},    {0x301, "misa"},     {0x304, "mie"},           {0x305, "mtvec"},
    {0x306, "mcounteren"}, {0x310, "mstatush"}, {0x320, "mcountinhibit"}, {0x340, "mscratch"},
    {0x341, "mepc"},       {0x342, "mcause"},   {0x343, "mtval"},         {0x344, "mip"},
    {0xb00, "mcycle"},     {0xb02, "minstret"}, {0xb80, "mcycleh"},       {0xb82, "minstreth"},
    {0xc01, "time"},       {0xc81, "timeh"},    {0xf14, "mhartid"},       {0},
};
