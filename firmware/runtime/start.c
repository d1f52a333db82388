/* Divides memory, runs main, and ends the program.
 *
 *   code, static data | heap ->      | guard |      <- stack | arguments
 */
#include "runtime.h"
#include "spm_track.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MATCHED_HEAP_BYTES = 512,
    MOST_STACK_BYTES = 8 << 20,
    PAGE_BYTES = 4096,
    PROCESS = 1
};

extern char __data_source[], __data_start[], __data_end[];
extern char __bss_start[], __bss_end[], __heap_start[];

/* Its address is its value. The linker option --defsym=__stack_size=BYTES sets it. */
extern char __stack_size[] __attribute__((weak));

/* A user's linker script may set these. With ours, the code that follows them is left out. */
#ifdef SPM_OWN_SCRIPT
extern char __stack[] __attribute__((weak)), __heap_end[] __attribute__((weak));
#else
static const char *const __stack = NULL, *const __heap_end = NULL;
#endif

void __libc_init_array(void);
int main(int argc, char **argv, char **environment);

main_function *spm_main = main;
bool spm_has_host;
uintptr_t spm_stack_top, spm_stack_limit;
uintptr_t spm_heap_end;
uintptr_t spm_heap_untouched;

static char *heap_top = __heap_start;

static uintptr_t distance(const char *first, const char *last)
{
    return (uintptr_t)last - (uintptr_t)first;
}

/* With no size given, a script's stack takes the room between it and the script's heap, or else a
 * share of what is left above the static data. */
static uint32_t stack_size(uint32_t memory_bytes, uintptr_t stack_top)
{
    if (__stack && __heap_end && (uintptr_t)__heap_end < stack_top) {
        return stack_top - (uintptr_t)__heap_end;
    }

    uint32_t room_bytes = __stack ? stack_top - (uintptr_t)__heap_start : memory_bytes;
    return room_bytes / 4 < MOST_STACK_BYTES ? room_bytes / 4 : MOST_STACK_BYTES;
}

void spm_start(uint32_t memory_bytes, bool has_host, uintptr_t stack_top)
{
    /* Only a user's own linker script loads the data elsewhere. */
    if (distance(__data_source, __data_start) != 0) {
        memcpy(__data_start, __data_source, distance(__data_start, __data_end));
    }
    /* Simulated memory starts as zeros. */
    if (!has_host) {
        memset(__bss_start, 0, distance(__bss_start, __bss_end));
    }
    __asm__ volatile("" ::: "memory");

    uint32_t stack_bytes = stack_size(memory_bytes, stack_top);
    if (__stack_size) {
        stack_bytes = (uintptr_t)__stack_size;
    }
    uintptr_t stack_limit = stack_top - stack_bytes;
    uintptr_t guard = stack_limit - stack_bytes / 8;
    uintptr_t image_end = (uintptr_t)__heap_start;
    if (__heap_end) {
        /* The script has divided memory. The arguments come out of its stack. */
        uintptr_t heap_end = (uintptr_t)__heap_end;
        if (heap_end < stack_top) {
            stack_limit = stack_limit > heap_end ? stack_limit : heap_end;
            guard = guard > heap_end ? guard : heap_end;
        }
        image_end = 0;
    }
    spm_has_host = has_host;
    spm_stack_top = stack_top;
    spm_stack_limit = stack_limit;
    spm_heap_untouched = has_host ? (uintptr_t)__heap_start : UINTPTR_MAX;
    spm_heap_end = __heap_end ? (uintptr_t)__heap_end : guard;

    static char board_name[] = "program";
    static char *board_arguments[] = {board_name, NULL};
    int argc = 1;
    char **argv = board_arguments;
    if (has_host) {
        (&MAILBOX(ARGUMENT))[3] = image_end;
        spm_host_call(SPM_SERVICE_STACK, guard, stack_limit, stack_top);
        argc = spm_host_call(SPM_SERVICE_COMMAND, stack_top, 0, 0);
        argv = (char **)stack_top;
    }

    __libc_init_array();
    exit(spm_main(argc, argv, argv + argc));
}

REPLACEABLE void *sbrk(ptrdiff_t increment)
{
    uintptr_t top = (uintptr_t)heap_top;
    uintptr_t room = spm_heap_end > top ? spm_heap_end - top : 0;
    if (increment < 0 ? -(uintptr_t)increment > distance(__heap_start, heap_top)
                      : (uintptr_t)increment > room) {
        errno = ENOMEM;
        return (void *)-1;
    }
    heap_top += increment;
    if ((uintptr_t)heap_top > spm_heap_untouched) {
        spm_heap_untouched = (uintptr_t)heap_top;
    }
    return (void *)top;
}

/* For `spmkit optimize`. A changed program's objects then lie in their blocks as the original's do,
 * which can decide between one miss and two for each. */
void spm_heap_match(uintptr_t original_start)
{
    if (heap_top == __heap_start) {
        heap_top += (original_start - (uintptr_t)heap_top) % MATCHED_HEAP_BYTES;
    }
}

/* For spm_track.h. Taking it from the far end leaves every heap address as it was. */
REPLACEABLE void *spm_track_memory(size_t bytes)
{
    uint32_t interrupts = spm_interrupts_off();
    uintptr_t top = (uintptr_t)heap_top;
    uintptr_t end = spm_heap_end & -PAGE_BYTES;
    bool fits = end > top && bytes <= (end - top) / 2;
    if (fits) {
        spm_heap_end = end - bytes;
    }
    spm_interrupts_restore(interrupts);
    return fits ? (void *)(end - bytes) : NULL;
}

REPLACEABLE void _exit(int status)
{
    spm_host_call(SPM_SERVICE_EXIT, status, 0, 0);
    spm_board_exit(status);
}

REPLACEABLE pid_t getpid(void)
{
    return PROCESS;
}

/* raise() and abort() end here, with the status that a shell would give. */
REPLACEABLE int kill(pid_t process, int signal_number)
{
    if (process != PROCESS) {
        errno = ESRCH;
        return -1;
    }
    if (signal_number != 0) {
        _exit(128 + signal_number);
    }
    return 0;
}
