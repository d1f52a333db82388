/* Damaged packets, sent to a stub that runs in a thread of this test, on a port of its own. */
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include "sw/gdb/session.h"
#include "tests/harness/simulation/rig.h"
#include "tests/support/fuzz.h"

static const char *const words[] = {"0", "f", "00", "-",  ",",    ":",        "=",         ";", " ",
                                    "}", "*", "0x", "%n", "2000", "ffffffff", "100000000", NULL};

static struct fuzz_text text;
static struct gdb_link stub;
static const char *program;

static void *serve(void *simulation)
{
    gdb_serve(&stub, simulation, 20000);
    shutdown(stub.peer, SHUT_RDWR);
    return NULL;
}

static int connect_to_stub(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(stub.port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int peer = socket(AF_INET, SOCK_STREAM, 0);

    setsockopt(peer, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 60},
               sizeof(struct timeval));
    return connect(peer, (struct sockaddr *)&address, sizeof address) == 0 ? peer : -1;
}

static uint32_t any_address(void)
{
    static const uint32_t bases[] = {0, 0x40000000, 0x41000000, 0x42000000, 0x80000000, 0x80000000};

    return FUZZ_PICK(bases) + fuzz_word();
}

static void add_hex(uint32_t count)
{
    while (count-- > 0) {
        fuzz_add(&text, "%02x", fuzz_below(256));
    }
}

static void write_body(void)
{
    static const char *const plain[] = {"?", "g", "c", "s", "s", "S05", "qSupported:x", "vCont?"};
    static const char *const monitored[] = {"counters", "predictors", "markov _start",
                                            "markov 0xffffffff", "markov"};
    uint32_t count = fuzz_below(64);

    switch (fuzz_below(9)) {
    case 0:
        fuzz_add(&text, "G");
        add_hex(33 * 4);
        break;
    case 1:
        fuzz_add(&text, "p%x", fuzz_below(2) ? fuzz_word() : 65 + fuzz_below(4096));
        break;
    case 2:
        fuzz_add(&text, "P%x=", fuzz_below(2) ? fuzz_word() : 65 + 0x300 + fuzz_below(0x50));
        add_hex(4);
        break;
    case 3:
        fuzz_add(&text, "m%x,%x", any_address(), fuzz_word());
        break;
    case 4:
        fuzz_add(&text, "M%x,%x:", any_address(), count);
        add_hex(count);
        break;
    case 5:
        fuzz_add(&text, "%c%u,%x,%x", "ZZz"[fuzz_below(3)], count % 6, any_address(), fuzz_word());
        break;
    case 6:
        fuzz_add(&text, "qXfer:features:read:target.xml:%x,%x", fuzz_word(), fuzz_word());
        break;
    case 7:
        fuzz_add(&text, "qRcmd,");
        for (const char *letter = FUZZ_PICK(monitored); *letter; letter++) {
            fuzz_add(&text, "%02x", *letter);
        }
        break;
    default:
        fuzz_add(&text, "%s", FUZZ_PICK(plain));
    }
}

static void send_packet(int peer, char *body, size_t count, int sum_error)
{
    uint8_t sum = sum_error;
    char tail[4];

    for (size_t i = 0; i < count; i++) {
        body[i] = body[i] == '#' ? '$' : body[i];
        sum += body[i];
    }
    sprintf(tail, "#%02x", sum);
    send(peer, "$", 1, MSG_NOSIGNAL | MSG_MORE);
    send(peer, body, count, MSG_NOSIGNAL | MSG_MORE);
    send(peer, tail, 3, MSG_NOSIGNAL);
}

/* Console output, in packets of O and hexadecimal digits, may come before the answer. */
TEST is_answered(FILE *replies)
{
    static char reply[2 * GDB_PACKET_BYTES];

    do {
        uint8_t sum = 0;
        size_t length = 0;
        char digits[3] = "";

        ASSERT_EQ('$', getc(replies));
        for (int byte; (byte = getc(replies)) != '#'; sum += byte) {
            ASSERT(byte >= ' ' && byte <= '~' && length < GDB_PACKET_BYTES);
            reply[length++] = (char)byte;
        }
        reply[length] = '\0';
        ASSERT_EQ(2, fread(digits, 1, 2, replies));
        ASSERT_EQ(sum, strtoul(digits, NULL, 16));
    } while (reply[0] == 'O' && reply[1] != 'K');
    PASS();
}

TEST converse(void)
{
    int peer = connect_to_stub();
    FILE *replies = fdopen(peer, "r");

    ASSERT(replies);
    for (int i = 0; i < 60; i++) {
        bool has_wrong_sum = fuzz_below(20) == 0;

        text.count = 0;
        write_body();
        if (fuzz_below(2)) {
            fuzz_damage(&text, words);
        }
        send_packet(peer, text.bytes, text.count, has_wrong_sum);

        int acknowledgement = getc(replies);

        /* The program has ended, or a packet has let it go. */
        if (acknowledgement == EOF) {
            ASSERT(i > 0 && errno != EAGAIN);
            break;
        }
        ASSERT_EQ(has_wrong_sum ? '-' : '+', acknowledgement);
        if (!has_wrong_sum) {
            CHECK_CALL(is_answered(replies));
        }
    }
    send_packet(peer, (char[]){"k"}, 1, 0);
    while (getc(replies) != EOF) {
    }
    fclose(replies);
    PASS();
}

FUZZER(packets, 80)
{
    spmkit *simulation = simulate("model default spm.direct=16K", program);
    pthread_t thread;

    gdb_link_open(&stub, 0);
    pthread_create(&thread, NULL, serve, simulation);

    /* First a peer that hangs up at any point of a packet. */
    int stranger = connect_to_stub();

    send(stranger, "+$m0,4#fd?", fuzz_below(11), MSG_NOSIGNAL);
    close(stranger);
    CHECK_CALL(converse());
    pthread_join(thread, NULL);
    gdb_link_close(&stub);
    spmkit_destroy(simulation);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    program = assemble("li s0, DATA; 1: lw a0, (s0); sw s0, 4(s0); addi s0, s0, 8; j 1b");
    RUN_TEST(packets);
    GREATEST_MAIN_END();
}
