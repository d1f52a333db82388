// usage: board COMMAND [ARGUMENT...]
//
// Simulates the FPGA's top level, or its netlist, for as long as the command runs, and exits as the
// command does. The serial pins are joined to a pseudo-terminal, which SPMKIT_PORT names.
#include <cstdio>
#include <cstdlib>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "Vspm_ulx3s.h"

namespace
{

constexpr int bit_cycles = 25;
constexpr int frame_bits = 10;
constexpr int failure_status = 125;

class Board
{
  public:
    explicit Board(int terminal) : terminal_(terminal)
    {
    }

    // Runs for the time of one byte, and sends one if the terminal has it.
    void run_frame()
    {
        unsigned char byte = 0;
        const unsigned frame = read(terminal_, &byte, 1) == 1 ? 1U << 9 | byte << 1 : ~0U;

        for (int cycle = 0; cycle < frame_bits * bit_cycles; cycle++) {
            top_.serial_i = frame >> (cycle / bit_cycles) & 1;
            top_.clk_i = 0;
            top_.eval();
            top_.clk_i = 1;
            top_.eval();
            listen();
        }
    }

  private:
    // Samples serial_o in the middle of each bit.
    void listen()
    {
        if (heard_cycles_ == 0 && top_.serial_o) {
            return;
        }
        if (heard_cycles_++ % bit_cycles != bit_cycles / 2) {
            return;
        }
        if (heard_cycles_ / bit_cycles < frame_bits - 1) {
            heard_ = heard_ >> 1 | top_.serial_o << 7;
            return;
        }
        heard_cycles_ = 0;
        if (!top_.serial_o) {
            std::fputs("board: a byte had no stop bit\n", stderr);
        }
        // As on a real line, what nobody reads in time is lost.
        [[maybe_unused]] const ssize_t written = write(terminal_, &heard_, 1);
    }

    Vspm_ulx3s top_;
    int terminal_;
    int heard_cycles_ = 0;
    unsigned char heard_ = 0;
};

// The other end stays open and raw, so that the line does not echo between two commands.
int open_terminal()
{
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    termios settings{};

    if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0) {
        return -1;
    }
    const int other_end = open(ptsname(terminal), O_RDWR | O_NOCTTY | O_CLOEXEC);

    cfmakeraw(&settings);
    return tcsetattr(other_end, TCSANOW, &settings) == 0 ? terminal : -1;
}

} // namespace

int main(int argc, char **argv)
{
    if (argc < 2) {
        std::fputs("usage: board COMMAND [ARGUMENT...]\n", stderr);
        return failure_status;
    }
    const int terminal = open_terminal();

    if (terminal < 0) {
        std::perror("board: cannot open a pseudo-terminal");
        return failure_status;
    }
    setenv("SPMKIT_PORT", ptsname(terminal), 1);

    Board board(terminal);
    pid_t command = 0;
    int status = 0;

    board.run_frame(); // out of reset
    if (posix_spawnp(&command, argv[1], nullptr, nullptr, argv + 1, environ) != 0) {
        std::fprintf(stderr, "board: cannot run %s\n", argv[1]);
        return failure_status;
    }
    while (waitpid(command, &status, WNOHANG) == 0) {
        board.run_frame();
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : failure_status;
}
