/* The mailbox through which firmware asks its host for input and output. The runtime and the
 * harness both include this file.
 *
 * Firmware writes the arguments, writes a service to CALL, and reads RESULT. The call is over when
 * the write is. Where there is no host, ID must read as anything but SPM_MAILBOX_ID_VALUE. */
#ifndef SPM_MAILBOX_H
#define SPM_MAILBOX_H

#define SPM_MAILBOX_ID_VALUE 0x54534f48 /* "HOST" */
#define SPM_MAILBOX_WINDOW_BYTES 0x40
#define SPM_MAILBOX_ARGUMENTS 4

/* Byte offsets of the registers, which take whole-word accesses. */
#define SPM_MAILBOX_ID 0x00
#define SPM_MAILBOX_MEMORY_BYTES 0x04 /* memory from 0x80000000 */
#define SPM_MAILBOX_CALL 0x08
#define SPM_MAILBOX_ARGUMENT 0x10
#define SPM_MAILBOX_RESULT 0x20 /* negative: an errno value, in picolibc's numbering */
#define SPM_MAILBOX_RESULT_HIGH 0x24
#define SPM_MAILBOX_COMMAND_BYTES 0x28 /* size of what SPM_SERVICE_COMMAND writes */
#define SPM_MAILBOX_OUTPUT 0x2c        /* a write prints one byte on standard output */
#define SPM_MAILBOX_ERRORS 0x30        /* and on standard error */

/* Each service, with its arguments and its result. A path is the address of a C string. */
#define SPM_SERVICE_EXIT 1     /* status */
#define SPM_SERVICE_TRAP 2     /* mcause, mepc, mtval, ra: ends the run */
#define SPM_SERVICE_STACK 3    /* guard, stack, end of the stack, end of the static data */
#define SPM_SERVICE_COMMAND 4  /* address: writes argv[] and then its strings there -> argc */
#define SPM_SERVICE_OPEN 5     /* path, SPM_OPEN_ bits -> file */
#define SPM_SERVICE_CLOSE 6    /* file */
#define SPM_SERVICE_READ 7     /* file, address, bytes -> bytes */
#define SPM_SERVICE_WRITE 8    /* file, address, bytes -> bytes */
#define SPM_SERVICE_SEEK 9     /* file, offset, whence -> position */
#define SPM_SERVICE_LENGTH 10  /* file -> bytes, or -ESPIPE for the console */
#define SPM_SERVICE_REMOVE 11  /* path */
#define SPM_SERVICE_RENAME 12  /* path, new path */
#define SPM_SERVICE_ELAPSED 13 /* -> microseconds since the start, 64 bits */

#define SPM_OPEN_READ 0x01
#define SPM_OPEN_WRITE 0x02
#define SPM_OPEN_CREATE 0x04
#define SPM_OPEN_TRUNCATE 0x08
#define SPM_OPEN_APPEND 0x10
#define SPM_OPEN_EXCLUSIVE 0x20

/* Every run starts at 2020-01-01 00:00 UTC, so that runs repeat exactly. */
#define SPM_EPOCH_SECONDS 1577836800

#endif
