#include "sw/report/scale.h"

#include <inttypes.h>
#include <math.h>

#include "sw/report/format.h"

enum {
    MOST_STEPS = 8
};

static struct cell tick_text(enum axis_unit unit, double value)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T"};
    struct cell cell;
    size_t prefix = 0;

    if (unit == AXIS_BYTES && value >= 0) {
        return format_size((uint64_t)value);
    }
    if (unit == AXIS_ENERGY && value > 0) {
        return format_energy(value);
    }
    if (unit == AXIS_ADDRESS) {
        snprintf(cell.text, sizeof cell.text, "0x%" PRIx64, (uint64_t)fmax(value, 0));
    } else if (unit == AXIS_PERCENT) {
        snprintf(cell.text, sizeof cell.text, "%g%%%%", 100 * value); /* gnuplot formats it too */
    } else if (unit == AXIS_RATIO) {
        snprintf(cell.text, sizeof cell.text, "%gx", value);
    } else {
        for (; fabs(value) >= 1000 && prefix + 1 < sizeof prefixes / sizeof *prefixes; prefix++) {
            value /= 1000;
        }
        snprintf(cell.text, sizeof cell.text, "%g%s", value, prefixes[prefix]);
    }
    return cell;
}

/* The smallest round step that covers the span in MOST_STEPS steps. */
static double round_step(enum axis_unit unit, double span)
{
    double least = span / MOST_STEPS;

    if (unit == AXIS_BYTES || unit == AXIS_ADDRESS) {
        return exp2(ceil(log2(fmax(least, 1))));
    }
    double decade = pow(10, floor(log10(least)));
    double digit = least / decade;

    return decade * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

/* On a logarithmic axis, a position is the exponent of `base`. On a linear one, `base` is 0. */
static double value_at(double base, double position)
{
    return base ? pow(base, position) : position;
}

void scale_write(FILE *script, char letter, const struct axis *axis, double low, double high)
{
    double base = 0;
    double step;

    if (axis->logarithmic) {
        base = axis->unit == AXIS_BYTES || high < 100 * low ? 2 : 10;
        low = log2(low) / log2(base);
        high = log2(high) / log2(base);
        step = fmax(1, ceil((high - low) / MOST_STEPS));
        fprintf(script, "set logscale %c\n", letter);
    } else {
        if (axis->unit != AXIS_ADDRESS && axis->unit != AXIS_HIDDEN) {
            low = fmin(low, 0);
            high = fmax(high, 0);
        }
        step = round_step(axis->unit, high > low ? high - low : 1);
    }

    double first = floor(low / step);
    double last = fmax(ceil(high / step), first + 1);
    double margin = (last - first) * (axis->unit == AXIS_HIDDEN ? 0.08 : 0.025);
    bool starts_at_zero = !base && first == 0 && axis->unit != AXIS_HIDDEN;

    fprintf(script, "set %crange [%.15e:%.15e]\n", letter,
            starts_at_zero ? 0 : value_at(base, (first - margin) * step),
            value_at(base, (last + margin) * step));
    if (axis->unit == AXIS_HIDDEN) {
        fprintf(script, "unset %ctics\n", letter);
        return;
    }
    fprintf(script, "set %ctics nomirror scale 0 (", letter);
    for (int tick = 0; tick <= (int)(last - first); tick++) {
        double value = value_at(base, (first + tick) * step);

        fprintf(script, "%s'%s' %.15e", tick ? ", " : "", tick_text(axis->unit, value).text, value);
    }
    fputs(")\n", script);
}
