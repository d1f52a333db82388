#include "sw/report/format.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

struct cell format_count(uint64_t count)
{
    struct cell cell = {0};
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    char *end = cell.text;

    for (int index = 0; index < length; index++) {
        if (index > 0 && (length - index) % 3 == 0) {
            *end++ = ',';
        }
        *end++ = digits[index];
    }
    return cell;
}

/* Three significant digits, or none after the point for a whole number. */
static struct cell format_scaled(double value, double step, const char *const *units)
{
    struct cell cell;

    for (; value >= step - 0.5 && units[1]; units++) {
        value /= step;
    }
    int decimals = value == floor(value) || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    snprintf(cell.text, sizeof cell.text, "%.*f %s", decimals, value, *units);
    return cell;
}

struct cell format_size(uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", NULL};

    return format_scaled((double)bytes, 1024, units);
}

struct cell format_energy(double pj)
{
    static const char *const units[] = {"pJ", "nJ", "uJ", "mJ", "J", NULL};

    return format_scaled(pj, 1000, units);
}

static struct cell format_figure(double value, int decimals, char unit)
{
    struct cell cell = {"-"};

    if (isfinite(value)) {
        snprintf(cell.text, sizeof cell.text, "%.*f%c", decimals, value, unit);
    }
    return cell;
}

struct cell format_percent(double fraction)
{
    return format_figure(100 * fraction, 1, '%');
}

struct cell format_ratio(double ratio)
{
    return format_figure(ratio, 2, 'x');
}
