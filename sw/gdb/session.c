#include "sw/gdb/session.h"

#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/gdb/inspection.h"
#include "sw/gdb/monitor.h"
#include "sw/simulate/interrupt.h"

/* In gdb's own numbering. */
enum signal {
    SIGNAL_INTERRUPT = 2,
    SIGNAL_ILLEGAL = 4,
    SIGNAL_TRAP = 5,
    SIGNAL_ABORT = 6,
    SIGNAL_SEGMENT = 11,
    SIGNAL_STOP = 17,
    SIGNAL_TIME_LIMIT = 24
};

enum {
    SLICE_CYCLES = 1 << 16
};

struct session {
    struct gdb_link *link;
    spmkit *simulation;
    uint64_t max_cycles;
    char stop_reply[48];

    /* gdb has been shown an end from which the program cannot go on, in this cycle. */
    bool doomed;
    uint64_t doom_cycle;

    bool over;
    bool killed;
    spmkit_error error;
};

static void say(struct session *session, const char *text)
{
    for (size_t count; *text != '\0'; text += count) {
        count = strnlen(text, GDB_PACKET_BYTES / 4);
        gdb_link_send_hex(session->link, "O", text, count);
    }
}

static bool read_breakpoint(const char *arguments, spmkit_breakpoint *breakpoint)
{
    static const unsigned kinds[] = {SPMKIT_ON_EXECUTE, SPMKIT_ON_EXECUTE, SPMKIT_ON_STORE,
                                     SPMKIT_ON_LOAD, SPMKIT_ON_LOAD | SPMKIT_ON_STORE};
    uint32_t type;

    if (!gdb_take_number(&arguments, &type, ',') || type >= sizeof kinds / sizeof *kinds ||
        !gdb_take_number(&arguments, &breakpoint->address, ',') ||
        !gdb_take_number(&arguments, &breakpoint->size_bytes, '\0')) {
        return false;
    }
    breakpoint->on = kinds[type];
    if (breakpoint->on == SPMKIT_ON_EXECUTE) {
        breakpoint->size_bytes = 1;
    }
    return true;
}

static void add_breakpoint(struct session *session, const char *arguments)
{
    spmkit_breakpoint breakpoint;

    gdb_link_send_status(
        session->link, read_breakpoint(arguments, &breakpoint) &&
                           spmkit_add_breakpoint(session->simulation, breakpoint, &session->error));
}

static void remove_breakpoint(struct session *session, const char *arguments)
{
    spmkit_breakpoint breakpoint;

    gdb_link_send_status(session->link, read_breakpoint(arguments, &breakpoint) &&
                                            spmkit_remove_breakpoint(session->simulation,
                                                                     breakpoint, &session->error));
}

static void set_stop(struct session *session, char letter, unsigned number)
{
    snprintf(session->stop_reply, sizeof session->stop_reply, "%c%02x", letter, number & 0xff);
    session->over = letter != 'T';
}

/* The first time, gdb may look around. If the program is resumed and gets no further, it ends. */
static void doom(struct session *session, enum signal signal, const char *message)
{
    uint64_t cycle = spmkit_cycle(session->simulation);

    if (session->doomed && session->doom_cycle == cycle) {
        set_stop(session, 'X', signal);
        return;
    }
    session->doomed = true;
    session->doom_cycle = cycle;
    say(session, message);
    say(session, "\n");
    set_stop(session, 'T', signal);
}

static enum signal signal_of(spmkit_outcome outcome)
{
    if (outcome.stop != SPMKIT_TRAPPED) {
        return outcome.stop == SPMKIT_STUCK ? SIGNAL_STOP : SIGNAL_ABORT;
    }
    return strstr(outcome.message, "illegal instruction") == outcome.message ? SIGNAL_ILLEGAL
           : strstr(outcome.message, "ebreak") == outcome.message            ? SIGNAL_TRAP
                                                                             : SIGNAL_SEGMENT;
}

/* gdb takes a RISC-V watchpoint to stop before the access, and steps over it by itself. */
static void set_breakpoint_stop(struct session *session, spmkit_breakpoint hit)
{
    const char *kind = hit.on == SPMKIT_ON_STORE ? "" : hit.on == SPMKIT_ON_LOAD ? "r" : "a";

    if (hit.on == SPMKIT_ON_EXECUTE) {
        set_stop(session, 'T', SIGNAL_TRAP);
    } else {
        snprintf(session->stop_reply, sizeof session->stop_reply, "T%02x%swatch:%x;", SIGNAL_TRAP,
                 kind, hit.address);
    }
}

static void repeat_stop(struct session *session, const char *arguments)
{
    (void)arguments;
    gdb_link_send(session->link, session->stop_reply);
}

static void report_stop(struct session *session, spmkit_outcome outcome, enum signal if_paused)
{
    if (outcome.stop == SPMKIT_EXITED) {
        set_stop(session, 'W', (unsigned)outcome.exit_code);
    } else if (outcome.stop == SPMKIT_BREAKPOINT) {
        set_breakpoint_stop(session, outcome.breakpoint);
    } else if (outcome.stop != SPMKIT_PAUSED) {
        doom(session, signal_of(outcome), outcome.message);
    } else if (outcome.cycle >= session->max_cycles) {
        doom(session, SIGNAL_TIME_LIMIT, "reached the limit of --max-cycles");
    } else {
        set_stop(session, 'T', if_paused);
    }
    repeat_stop(session, "");
}

static void resume(struct session *session, const char *arguments)
{
    spmkit_outcome outcome;

    (void)arguments;
    do {
        uint64_t until_cycle = spmkit_cycle(session->simulation) + SLICE_CYCLES;

        outcome = spmkit_run(session->simulation,
                             until_cycle < session->max_cycles ? until_cycle : session->max_cycles);
    } while (outcome.stop == SPMKIT_PAUSED && outcome.cycle < session->max_cycles &&
             !interrupt_status() && !gdb_link_interrupted(session->link));
    report_stop(session, outcome, SIGNAL_INTERRUPT);
}

static void step(struct session *session, const char *arguments)
{
    if (spmkit_cycle(session->simulation) >= session->max_cycles) {
        resume(session, arguments);
    } else {
        report_stop(session, spmkit_step(session->simulation), SIGNAL_TRAP);
    }
}

static void detach(struct session *session, const char *arguments)
{
    (void)arguments;
    session->over = true;
    gdb_link_send_status(session->link, true);
}

static void kill_program(struct session *session, const char *arguments)
{
    detach(session, arguments);
    session->killed = !session->doomed || session->doom_cycle != spmkit_cycle(session->simulation);
}

static void stop_acknowledging(struct session *session, const char *arguments)
{
    (void)arguments;
    gdb_link_send_status(session->link, true);
    session->link->acknowledges = false;
}

/* A new gdb knows nothing of what the one before it left behind. */
static void greet(struct session *session, const char *arguments)
{
    char features[96];

    (void)arguments;
    spmkit_clear_breakpoints(session->simulation);
    snprintf(features, sizeof features, "PacketSize=%x;QStartNoAckMode+;qXfer:features:read+",
             GDB_PACKET_BYTES);
    gdb_link_send(session->link, features);
}

static void monitor(struct session *session, const char *arguments)
{
    char command[GDB_PACKET_BYTES / 2 + 1] = "";
    char *text;
    size_t size;
    FILE *answer = allocated(open_memstream(&text, &size));

    gdb_read_hex(arguments, command, strlen(arguments) / 2);
    gdb_monitor(session->simulation, command, answer);
    fclose(answer);
    say(session, text);
    free(text);
    gdb_link_send_status(session->link, true);
}

static void dispatch(struct session *session, const char *packet)
{
    static const struct {
        const char *prefix;
        void (*serve)(struct session *session, const char *arguments);
    } commands[] = {
        {"?", repeat_stop},
        {"Z", add_breakpoint},
        {"z", remove_breakpoint},
        {"c", resume},
        {"C", resume},
        {"s", step},
        {"S", step},
        {"D", detach},
        {"k", kill_program},
        {"vKill", kill_program},
        {"qSupported", greet},
        {"QStartNoAckMode", stop_acknowledging},
        {"qRcmd,", monitor},
    };

    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        size_t length = strlen(commands[i].prefix);

        if (strncmp(packet, commands[i].prefix, length) == 0) {
            commands[i].serve(session, packet + length);
            return;
        }
    }
    if (!gdb_inspect(session->link, session->simulation, packet)) {
        gdb_link_send(session->link, "");
    }
}

bool gdb_serve(struct gdb_link *link, spmkit *simulation, uint64_t max_cycles)
{
    struct session session = {.link = link, .simulation = simulation, .max_cycles = max_cycles};
    char packet[GDB_PACKET_BYTES + 1];

    set_stop(&session, 'T', SIGNAL_TRAP);
    while (!session.over && gdb_link_receive(link, packet)) {
        dispatch(&session, packet);
    }
    spmkit_clear_breakpoints(simulation);
    return !session.killed;
}
