#include "sw/gdb/link.h"

#include <ctype.h>
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "sw/cli/message.h"
#include "sw/simulate/interrupt.h"

enum {
    CONTROL_C = 3,
    GONE = -1
};

static const int on = 1;

void gdb_link_open(struct gdb_link *link, uint16_t port)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, 1) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
        give_up("cannot listen for gdb on port %u: %s; --gdb 0 takes a free one", port,
                strerror(errno));
    }
    *link = (struct gdb_link){.listener = listener, .peer = -1, .port = ntohs(address.sin_port)};
}

static void hang_up(struct gdb_link *link)
{
    if (link->peer >= 0) {
        close(link->peer);
    }
    link->peer = -1;
    link->taken = link->held = 0;
}

void gdb_link_close(struct gdb_link *link)
{
    hang_up(link);
    close(link->listener);
}

static void await_peer(struct gdb_link *link)
{
    link->peer = accept4(link->listener, NULL, NULL, SOCK_CLOEXEC);
    link->acknowledges = true;
    if (link->peer >= 0) {
        setsockopt(link->peer, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    } else if (errno != EINTR && errno != ECONNABORTED) {
        give_up("cannot accept gdb's connection: %s", strerror(errno));
    }
}

static int next_byte(struct gdb_link *link)
{
    if (link->taken == link->held) {
        ssize_t count = link->peer >= 0 ? read(link->peer, link->input, sizeof link->input) : 0;

        if (count <= 0) {
            hang_up(link);
            return GONE;
        }
        link->taken = 0;
        link->held = (size_t)count;
    }
    return (uint8_t)link->input[link->taken++];
}

static void send_bytes(struct gdb_link *link, const char *bytes, size_t count)
{
    if (link->peer >= 0 && send(link->peer, bytes, count, MSG_NOSIGNAL) != (ssize_t)count) {
        hang_up(link);
    }
}

/* What follows the $. False if it is damaged or cut short. */
static bool read_body(struct gdb_link *link, char packet[GDB_PACKET_BYTES + 1])
{
    size_t length = 0;
    uint8_t sum = 0;
    uint8_t claimed;

    for (int byte = next_byte(link); byte != '#' && byte != GONE; byte = next_byte(link)) {
        sum += byte;
        if (length < GDB_PACKET_BYTES) {
            packet[length] = (char)byte;
        }
        length++;
    }
    packet[length <= GDB_PACKET_BYTES ? length : 0] = '\0';

    char digits[3] = {0};

    digits[0] = (char)next_byte(link);
    digits[1] = (char)next_byte(link);
    return gdb_read_hex(digits, &claimed, 1) && claimed == sum;
}

bool gdb_link_receive(struct gdb_link *link, char packet[GDB_PACKET_BYTES + 1])
{
    while (!interrupt_status()) {
        if (link->peer < 0) {
            await_peer(link);
            continue;
        }

        int byte = next_byte(link);

        if (byte == '$') {
            bool whole = read_body(link, packet);

            if (link->acknowledges) {
                send_bytes(link, whole ? "+" : "-", 1);
            }
            if (whole) {
                return true;
            }
        } else if (byte != '+' && byte != '-' && byte != CONTROL_C) {
            /* This is not gdb. A web page can make a browser post packets to a local port. */
            hang_up(link);
        }
    }
    return false;
}

void gdb_link_send_hex(struct gdb_link *link, const char *prefix, const void *bytes, size_t count)
{
    char *packet = allocated(malloc(strlen(prefix) + 2 * count + sizeof "$#00"));
    char *end = packet + sprintf(packet, "$%s", prefix);
    uint8_t sum = 0;

    for (size_t i = 0; i < count; i++) {
        end += sprintf(end, "%02x", ((const uint8_t *)bytes)[i]);
    }
    for (const char *character = packet + 1; character < end; character++) {
        sum += *character;
    }
    end += sprintf(end, "#%02x", sum);
    send_bytes(link, packet, (size_t)(end - packet));
    free(packet);
}

void gdb_link_send(struct gdb_link *link, const char *text)
{
    gdb_link_send_hex(link, text, NULL, 0);
}

bool gdb_link_interrupted(struct gdb_link *link)
{
    struct pollfd peer = {.fd = link->peer, .events = POLLIN};

    while (link->peer >= 0 && (link->taken < link->held || poll(&peer, 1, 0) > 0)) {
        if (next_byte(link) == CONTROL_C) {
            return true;
        }
    }
    return link->peer < 0;
}

bool gdb_read_hex(const char *text, void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++, text += 2) {
        if (!isxdigit((unsigned char)text[0]) || !isxdigit((unsigned char)text[1])) {
            return false;
        }
        ((uint8_t *)bytes)[i] = (uint8_t)strtoul((char[]){text[0], text[1], '\0'}, NULL, 16);
    }
    return true;
}

void gdb_link_send_status(struct gdb_link *link, bool good)
{
    gdb_link_send(link, good ? "OK" : "E01");
}

bool gdb_take_number(const char **text, uint32_t *number, char follower)
{
    char *end;
    unsigned long long value = strtoull(*text, &end, 16);
    bool good = end != *text && *end == follower && value <= UINT32_MAX;

    *number = (uint32_t)value;
    *text = end + (good && follower != '\0');
    return good;
}
