/* Loops and expressions that are easy to memoize wrongly. Each is called with inputs that repeat
 * while something else changes, and all that it computes is printed. A comment on a line gives the
 * remark that --force must make there. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT 200
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define SET_BOTH(value)                                                                            \
    x = (value), n++;                                                                              \
    counter++
#define SQUARE(x) ((x) * (x))

typedef int bool;
typedef struct {
    double x, y;
} point;
struct link {
    struct link *next;
    int value;
    unsigned flag : 1;
};

int numbers[COUNT], bias, last, counter;
static float samples[COUNT];
static short grid[4][COUNT];
static struct link links[COUNT];
static volatile int port;
static unsigned state = 1, digest;

extern const int other_scale;
extern void other_set(int scale);
extern int other_file(int x);
extern int other_file_counts(int x);

static unsigned draw(unsigned bound)
{
    state = state * 747796405u + 2891336453u;
    return (state >> 12) % bound;
}

static void show(double value)
{
    union {
        double value;
        unsigned words[2];
    } bits;
    bits.value = value;
    digest = (digest * 33 + bits.words[0]) * 33 + bits.words[1];
}

static void square_root(unsigned x, unsigned q, unsigned bit)
{
    unsigned s = 0, t = 7;
    while (bit != 0) { /* applied */
        t = s + bit;
        if (t <= x) {
            s = t + bit;
            x -= t;
            q += bit;
        }
        x += x;
        bit >>= 1;
    }
    show(q), show(t), show(bit), show(x);
}

static void kept_when_no_round(int n, int kept)
{
    int i, round, carried = kept;
    for (i = 0; i < n; i++) /* applied */
        kept = numbers[i];
    show(kept), show(i);
    for (round = 0; round < 3; round++) { /* declined */
        show(carried);
        for (i = 0; i < n; i++) /* applied */
            carried = numbers[i] + round / 2;
    }
}

static void reductions(int first, int n)
{
    int i, most = -5, least = 9, odd = 0;
    unsigned char narrow = 250;
    unsigned any = 0, all = ~0u, mixed = n;
    long long wide = n;
    for (i = first; i <= n; i++) { /* applied: memoize the loop, in parts */
        most = LARGER(most, numbers[i]);
        if (grid[1][i] < least)
            least = grid[1][i];
        if (numbers[i] & 1) {
            odd++;
            continue;
        }
        narrow += numbers[i];
        wide = wide - numbers[i] + i * bias;
        any |= numbers[i];
        all &= numbers[i];
        mixed ^= numbers[i];
    }
    show(most), show(least), show(odd), show(narrow), show(wide), show(any), show(all), show(mixed);
    show(i);
}

static void not_reductions(int n)
{
    float sum = 0;
    int i, running = 0, peak = 0, truncated = 0;
    for (i = 0; i < n; i++) /* applied: memoize the loop, over */
        sum += samples[i];
    for (i = 0; i < n; i++) { /* applied: memoize the loop, over */
        running += numbers[i];
        peak += running > 100;
    }
    for (i = 0; i < n; i++) /* applied: memoize the loop, over */
        truncated += samples[i];
    show(sum), show(running), show(peak), show(truncated);
}

static int search(const struct link *link, int value)
{
    for (; link; link = link->next) { /* applied */
        if (link->value == value) {
            return link - links;
        }
    }
    return -1;
}

static void sets_global(int n)
{
    int i;
    for (i = 0; i < n; i++) /* applied */
        if (numbers[i] > 95)
            last = i;
    show(last);
}

struct window {
    int calls, count;
    const int *data;
} window = {0, 0, numbers};

static void members(const struct window *given, const struct window *optional)
{
    int i, sum = 0;
    for (i = 0; i < given->count; i++) /* applied: memoize the loop, in parts */
        sum += given->data[i];
    for (i = 0; i < window.count; i++) /* applied: memoize the loop, over */
        sum += optional ? optional->data[i] : window.data[i / 2];
    show(sum);
}

static void guarded(const int *optional, int n)
{
    int i, j, sum = 0;
    for (i = 1; i < n; i++) /* applied */
        if (optional)
            sum += optional[i];
    for (i = 0; i < 4; i++)         /* applied: memoize the loop, in parts */
        for (j = 0; j < COUNT; j++) /* applied: memoize the loop, in parts */
            sum += grid[i][j];
    show(sum);
}

static void column(int width, int rows[][width])
{
    int i, sum = 0;
    for (i = 0; i < 50; i++) /* declined: loop left alone: it uses the size of a variable-length */
        sum += rows[i][0];
    for (i = 0; i < 50; i++) /* applied */
        sum += other_scale;
    show(sum);
}

static int biased(int x)
{
    return x + bias + other_file(x);
}

static double length(point p)
{
    return sqrt(SQUARE(p.x) + SQUARE(p.y)); /* applied */
}

static unsigned long fibonacci(unsigned n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static void expressions(double x, int n)
{
    point p;
    p.x = x, p.y = n;
    show(length(p)), show(fibonacci(n % 9)), show(biased(n % 2));
    show(1 / (x * 3.0) + __LINE__);
    errno = n % 2 ? 0 : EIO;
    show(log(x) > 0), show(errno);
    show(exp(counter++ % 2) * 3.0), show(counter);
    show(sin(port) * 2.5 + other_file_counts(1));
    show(n > 1 && cos(samples[n - 2]) > 0.5);
    SET_BOTH(x / 3.0);
    show(x), show(n), show(counter);
}

__attribute__((noinline)) static void local_array(int fill)
{
    int own[8], i, sum = 0;
    for (i = 0; i < 8; i++) /* declined: loop left alone: it writes to own */
        own[i] = fill;
    for (i = 0; i < 8; i++) /* applied */
        sum += own[i];
    show(sum);
}

static void at_depths(int depth, int fill)
{
    if (depth)
        at_depths(depth - 1, fill + 1);
    local_array(fill);
    show(depth);
}

static void refused(int n, int *out)
{
    int i, sum = 0;
    for (i = 0; i < n; i++) /* declined: loop left alone: it uses a volatile */
        sum += port;
    for (i = 0; i < n; i++) /* declined: loop left alone: it writes through a pointer */
        *out += i;
    for (i = 0; i < n; i++) /* declined: loop left alone: it calls rand */
        sum += rand() & 1;
    for (i = 0; i < n; i++) /* declined: loop left alone: it calls other_file_counts, which */
        sum += other_file_counts(i);
    for (i = 0; i < n; i++) /* declined: loop left alone: it computes nothing */
        ;
    for (i = 0; out[i % 1] > counter; i++) /* declined: loop left alone: it writes to counter */
        counter++;
    for (i = 0; i < n; i++) /* declined: loop left alone: it reads a bit-field */
        sum += links[i].next->flag;
    show(sum), show(counter);
}

static void jumps(int n)
{
    int i = 0, sum = 0;
    switch (n % 2) {
        do { /* declined: loop left alone: it can be entered by a case label */
        case 0:
            sum += 3;
        case 1:
            sum += 5;
        } while (++i < n);
    }
    for (i = 0; i < n; i++) /* declined: loop left alone: it has a goto */
        if (numbers[i] > 90)
            goto found;
    sum++;
found:
    show(sum), show(i);
}

static void change(void)
{
    unsigned place = draw(COUNT), value = draw(100);
    switch (draw(8)) {
    case 0:
        numbers[place] = value;
        break;
    case 1:
        samples[place] = value / 7.0f;
        break;
    case 2:
        grid[1][place] = -(int)value;
        break;
    case 3:
        links[place].value = value % 3;
        break;
    case 4:
        bias = value % 2;
        break;
    case 5:
        other_set(value % 2);
        break;
    default:
        port = last = value % 2;
    }
}

int main(int argc, char **argv)
{
    static const double reals[] = {0.0, -0.0, -1.0, 2.5};
    int round, rounds = argc > 1 ? atoi(argv[1]) : 2, out = 0;
    for (round = 0; round < COUNT; round++) {
        links[round].next = &links[(round + 7) % COUNT];
        samples[round] = 1.0f / (round + 1);
    }
    links[COUNT - 7].next = NULL;
    for (round = 0; round < rounds; round++) {
        int n = draw(6) ? COUNT - 1 : draw(3);
        square_root(draw(2) * 99, draw(2), draw(4) ? 1 << 10 : 0);
        kept_when_no_round(n, draw(2));
        reductions(draw(9) == 0, n);
        not_reductions(n);
        show(search(links, 1 + draw(2)));
        sets_global(n);
        window.calls++, window.count = n, window.data = numbers + (draw(9) == 0);
        members(&window, draw(2) ? &window : NULL);
        guarded(draw(2) ? numbers : NULL, n);
        column(1 + draw(2), (void *)numbers);
        expressions(reals[draw(4)], n);
        at_depths(draw(2), draw(2));
        links[COUNT - 7].next = links;
        refused(n % 4, &out);
        links[COUNT - 7].next = NULL;
        jumps(n);
        change();
        printf("%08x\n", digest);
    }
    return 0;
}
