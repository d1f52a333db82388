/* Packets of gdb's remote serial protocol, over TCP on the loopback address alone. */
#ifndef SW_GDB_LINK_H
#define SW_GDB_LINK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    GDB_PACKET_BYTES = 16384
};

struct gdb_link {
    int listener;
    int peer; /* or -1 */
    uint16_t port;
    bool acknowledges;
    size_t taken;
    size_t held;
    char input[4096];
};

/* Port 0 takes any that is free. Gives up on failure. */
void gdb_link_open(struct gdb_link *link, uint16_t port);
void gdb_link_close(struct gdb_link *link);

/* Waits for gdb to connect, if it is not connected, and for a packet, which gets a NUL after it.
 * Returns false once the process is asked to end. A packet that is too long arrives empty. */
bool gdb_link_receive(struct gdb_link *link, char packet[GDB_PACKET_BYTES + 1]);

/* The text has none of the characters $ # } and *. */
void gdb_link_send(struct gdb_link *link, const char *text);
void gdb_link_send_hex(struct gdb_link *link, const char *prefix, const void *bytes, size_t count);
void gdb_link_send_status(struct gdb_link *link, bool good);

/* Whether gdb has sent Ctrl-C or gone away. Never waits. */
bool gdb_link_interrupted(struct gdb_link *link);

/* False unless the text starts with two hexadecimal digits for each byte. */
bool gdb_read_hex(const char *text, void *bytes, size_t count);

/* Reads a hexadecimal number and the character after it, and moves past both. */
bool gdb_take_number(const char **text, uint32_t *number, char follower);

#endif
