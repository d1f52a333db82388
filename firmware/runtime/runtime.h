/* What the parts of the runtime share. */
#ifndef FIRMWARE_RUNTIME_RUNTIME_H
#define FIRMWARE_RUNTIME_RUNTIME_H

#include "spm_mailbox.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* A program's own definition of such a function takes the place of the runtime's. */
#define REPLACEABLE __attribute__((weak))

extern volatile uint32_t __spm_mailbox[];
#define MAILBOX(name) __spm_mailbox[SPM_MAILBOX_##name / sizeof(uint32_t)]

/* False on a board, where nothing is behind the mailbox. */
extern bool spm_has_host;

extern uintptr_t spm_stack_top, spm_stack_limit;
extern uintptr_t spm_heap_end;

/* sbrk has never handed out the memory from here on, which holds zeros. */
extern uintptr_t spm_heap_untouched;

void spm_heap_match(uintptr_t original_start);

/* What start-up calls after the constructors, which may change it. */
typedef int main_function(int argc, char **argv, char **environment);
extern main_function *spm_main;

_Noreturn void spm_start(uint32_t memory_bytes, bool has_host, uintptr_t stack_top);

/* Returns the result, or -1 with errno set: ENOSYS if there is no host. */
int32_t spm_host_call(uint32_t service, uintptr_t first, uintptr_t second, uintptr_t third);

/* A faster `put` for picolibc's buffered streams. */
int spm_put_buffered(char byte, FILE *stream);

/* What stands in for the host on a board. */
void spm_board_put(char byte);
char spm_board_get(void);
uint64_t spm_board_microseconds(void);
_Noreturn void spm_board_exit(int status);
_Noreturn void spm_board_trap(uint32_t cause, uint32_t pc, uint32_t value);

#endif
