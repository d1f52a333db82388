#include "sw/report/csv.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "sw/report/output.h"

/* Each cell is followed by a comma, which the end of its row replaces. */
void csv_end_row(struct text *csv)
{
    csv->bytes[csv->length - 1] = '\n';
}

void csv_text(struct text *csv, const char *text)
{
    char first = text[strspn(text, " ")];
    bool is_formula = first && strchr("=+-@\t\r\n", first);
    const char *quote = is_formula || strpbrk(text, ",;\t\"\r\n") ? "\"" : "";

    text_add(csv, "%s%s", quote, is_formula ? "'" : "");
    for (const char *rest; (rest = strchr(text, '"')); text = rest + 1) {
        text_add(csv, "%.*s\"\"", (int)(rest - text), text);
    }
    text_add(csv, "%s%s,", text, quote);
}

void csv_number(struct text *csv, double number)
{
    if (!isfinite(number)) {
        text_add_bytes(csv, ",", 1);
    } else if (number == floor(number)) {
        text_add(csv, "%" PRId64 ",", (int64_t)number);
    } else {
        text_add(csv, "%.6f,", number);
    }
}

void csv_save(struct text *csv, const char *path)
{
    output_write(path, csv->bytes, csv->length);
    text_free(csv);
}
