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

static bool is_power_of_two(double value)
{
    return value == exp2(round(log2(value)));
}

/* A third of a decade is shown as the nearest of 1, 2 and 5. */
static double tick_value(double base, double position)
{
    static const double digits[] = {1, 2, 5};
    double decade = floor(position / 3);

    return base == 0   ? position
           : base == 2 ? exp2(position)
                       : digits[(int)(position - 3 * decade)] * pow(10, decade);
}

void scale_write(FILE *script, char letter, const struct axis *axis, double low, double high)
{
    double base = 0; /* of a logarithmic axis, on which a position is an exponent */
    double step, first, last;

    if (axis->logarithmic) {
        bool doubles = axis->unit == AXIS_BYTES || (is_power_of_two(low) && is_power_of_two(high));

        base = doubles ? 2 : cbrt(10);
        step = fmax(1, ceil(log2(high / low) / log2(base) / MOST_STEPS));
        step = doubles || step == 1 ? step : 3 * ceil(step / 3);
        first = floor(log2(low) / log2(base) / step) + 1;
        while (tick_value(base, first * step) > low) {
            first--;
        }
        last = first + 1;
        while (tick_value(base, last * step) < high) {
            last++;
        }
        fprintf(script, "set logscale %c\n", letter);
    } else {
        if (axis->unit != AXIS_ADDRESS && axis->unit != AXIS_HIDDEN) {
            low = fmin(low, 0);
            high = fmax(high, 0);
        }
        step = round_step(axis->unit, high > low ? high - low : 1);
        first = floor(low / step);
        last = fmax(ceil(high / step), first + 1);
    }
    low = tick_value(base, first * step);
    high = tick_value(base, last * step);

    double margin = axis->unit == AXIS_HIDDEN ? 0.08 : 0.025;
    double factor = base ? pow(high / low, margin) : 1;
    double padding = base ? 0 : (high - low) * margin;

    fprintf(script, "set %crange [%.15e:%.15e]\n", letter,
            low == 0 && axis->unit != AXIS_HIDDEN ? 0 : low / factor - padding,
            high * factor + padding);
    if (axis->unit == AXIS_HIDDEN) {
        fprintf(script, "unset %ctics\n", letter);
        return;
    }
    fprintf(script, "set %ctics nomirror scale 0 (", letter);
    for (int tick = 0; tick <= (int)(last - first); tick++) {
        double value = tick_value(base, (first + tick) * step);

        fprintf(script, "%s'%s' %.15e", tick ? ", " : "", tick_text(axis->unit, value).text, value);
    }
    fputs(")\n", script);
}
