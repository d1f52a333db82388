#include "sw/optimize/memo/library.h"

#include <stdbool.h>
#include <string.h>

/* These also come with the suffixes f and l. lgamma is missing, as it sets signgam. */
static const char math[] =
    " acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fdim"
    " floor fma fmax fmin fmod hypot ilogb j0 j1 jn ldexp llrint llround log log10 log1p log2 logb"
    " lrint lround nearbyint nextafter pow remainder rint round scalbln scalbn sin sinh sqrt tan"
    " tanh tgamma trunc y0 y1 yn ";

static const char cheap[] = " abs copysign fabs isinf isnan labs llabs ";

/* Only after __builtin_. */
static const char built_in[] =
    " bswap16 bswap32 bswap64 clz clzll ctz ctzll expect ffs ffsll huge_val inf isfinite isinf_sign"
    " isnormal parity parityll popcount popcountll signbit ";

static bool lists(const char *list, const char *name, size_t length)
{
    for (const char *word = list + 1; *word; word = strchr(word, ' ') + 1) {
        if (strncmp(word, name, length) == 0 && word[length] == ' ') {
            return true;
        }
    }
    return false;
}

static bool lists_family(const char *list, const char *name)
{
    size_t length = strlen(name);

    return lists(list, name, length) ||
           (length > 1 && strchr("fl", name[length - 1]) && lists(list, name, length - 1));
}

enum library_function library_classify(const char *name)
{
    static const char prefix[] = "__builtin_";

    if (strncmp(name, prefix, strlen(prefix)) == 0) {
        name += strlen(prefix);
        if (lists_family(built_in, name)) {
            return LIBRARY_CHEAP;
        }
    }
    if (lists_family(cheap, name)) {
        return LIBRARY_CHEAP;
    }
    return lists_family(math, name) ? LIBRARY_MATH : LIBRARY_UNKNOWN;
}
