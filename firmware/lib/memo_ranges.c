/* The memory that a tracked memo's entry depends on.
 *
 * A range's body is its whole sub-pages. Its edges share theirs with neighbours, so when an edge's
 * stamp moves, its bytes are compared with a copy. */
#include "spm_memo.h"

#include "spm_track.h"

#include <string.h>

enum {
    HEAD,
    TAIL,
    EDGES,
    MSTATUS_MIE = 8
};

struct __attribute__((may_alias)) span {
    struct spm_memo_range range;
    spm_watch body, edges[EDGES];
    uint8_t edge_bytes[EDGES]; /* what is not part of the body */
    bool has_copies;
    spm_word copies[EDGES][SPM_MEMO_EDGE_BYTES / sizeof(spm_word)];
};

_Static_assert(sizeof(struct span) == SPM_MEMO_SPAN_WORDS * sizeof(spm_word), "see spm_memo.h");
_Static_assert(sizeof(struct spm_memo_check) == SPM_MEMO_CHECK_WORDS * sizeof(spm_word),
               "likewise");
_Static_assert(sizeof(spm_watch) == sizeof((struct spm_memo_run){0}.earlier), "see spm_memo.h");

static const spm_word never = UINT32_MAX;

static const void *at(spm_word address)
{
    return (const void *)(uintptr_t)address;
}

static spm_word length(struct spm_memo_range range)
{
    return range.begin < range.end ? range.end - range.begin : 0;
}

/* The entry's spans, which the values of its parts follow. */
static struct span *spans_of(const struct spm_memo *memo, const spm_word *entry)
{
    spm_word entry_words = spm_memo_entry_words(memo);
    spm_word number = memo->history == 1 ? 0 : (spm_word)(entry - memo->entries) / entry_words;
    spm_word extra_words = SPM_MEMO_EXTRA_WORDS(memo->value_words, memo->ranges, memo->parts);
    return (struct span *)(memo->entries + memo->history * entry_words + number * extra_words);
}

static struct spm_memo_range body_of(const struct span *span)
{
    return (struct spm_memo_range){span->range.begin + span->edge_bytes[HEAD],
                                   span->range.end - span->edge_bytes[TAIL]};
}

static const void *edge_of(const struct span *span, int edge)
{
    return at(edge == HEAD ? span->range.begin : body_of(span).end);
}

static bool copies_are_idle(void)
{
    return spm_read(SPM_REG_DMA_FINISHED) == spm_read(SPM_REG_DMA_STARTED);
}

static bool interrupts_are_possible(void)
{
    uint32_t status, enabled;
    __asm__ volatile("csrr %0, mstatus" : "=r"(status));
    __asm__ volatile("csrr %0, mie" : "=r"(enabled));
    return (status & MSTATUS_MIE) && enabled;
}

static spm_watch track(const void *first, spm_word bytes)
{
    return bytes && bytes <= SPM_MEMO_MOST_BYTES ? spm_track(first, bytes) : (spm_watch){0};
}

static void watch_span(struct span *span, struct spm_memo_range range)
{
    spm_word bytes = length(range), sub_page_bytes = spm_sub_page_bytes();
    spm_word mask = sub_page_bytes - 1 < SPM_MEMO_EDGE_BYTES ? sub_page_bytes - 1 : 0;
    spm_word head = -range.begin & mask;
    head = head < bytes ? head : bytes;

    span->range = range;
    span->edge_bytes[HEAD] = head;
    span->edge_bytes[TAIL] = (bytes - head) & mask;
    span->has_copies = false;
    span->body = track(at(body_of(span).begin), length(body_of(span)));
    for (int edge = HEAD; edge < EDGES; edge++) {
        span->edges[edge] = track(edge_of(span, edge), span->edge_bytes[edge]);
    }
}

static bool same_bytes(const void *memory, const spm_word *copy, spm_word bytes)
{
    if (((uintptr_t)memory | bytes) % sizeof(spm_word)) {
        return memcmp(memory, copy, bytes) == 0;
    }
    const spm_word __attribute__((may_alias)) *word = memory;
    const spm_word *end = copy + bytes / sizeof(spm_word);
    while (copy < end && *word == *copy) {
        word++;
        copy++;
    }
    return copy == end;
}

static bool edge_unchanged(struct span *span, int edge)
{
    if (!span->edge_bytes[edge] || spm_unchanged(&span->edges[edge])) {
        return true;
    }

    spm_watch *watch = &span->edges[edge];
    const void *first = edge_of(span, edge);
    spm_word now = spm_num_stores();
    if (!span->has_copies || !copies_are_idle() || spm_get_index(first) != watch->structures ||
        watch->epoch != spm_track_epoch ||
        !same_bytes(first, span->copies[edge], span->edge_bytes[edge])) {
        return false;
    }
    watch->since = now;
    return true;
}

static bool spans_unchanged(struct span *span, spm_word count)
{
    for (; count; span++, count--) {
        if ((length(body_of(span)) && !spm_unchanged(&span->body)) || !edge_unchanged(span, HEAD) ||
            !edge_unchanged(span, TAIL)) {
            return false;
        }
    }
    return true;
}

/* Lets the inline check answer for the spans, as long as nothing is stored to their sub-pages. */
static void arm(const struct spm_memo *memo, spm_word *entry)
{
    struct spm_memo_check *check = spm_memo_check_of(memo, entry);
    const volatile spm_word *stamps[3];
    const struct span *span = spans_of(memo, entry);
    spm_word epoch = spm_track_epoch, now = spm_num_stores(), count = 0;

    for (const struct span *end = span + memo->ranges; span < end; span++) {
        const spm_watch *watches[] = {length(body_of(span)) ? &span->body : NULL,
                                      span->edge_bytes[HEAD] ? &span->edges[HEAD] : NULL,
                                      span->edge_bytes[TAIL] ? &span->edges[TAIL] : NULL};

        for (int part = 0; part < 1 + EDGES; part++) {
            const spm_watch *watch = watches[part];
            if (watch && (watch->epoch != epoch || !spm_unchanged(watch))) {
                return;
            }
            for (spm_word rest = watch ? watch->structures : 0; rest; rest >>= 8) {
                if (count == 3) {
                    return;
                }
                stamps[count++] = &__spm_registers[SPM_REG_MEMO_STRUCTURE_UPDATE / 4 + rest % 256];
            }
        }
    }
    if (count) {
        check->stamps[2] = stamps[count - 1];
        check->stamps[1] = stamps[count > 1];
        spm_barrier();
        check->stamps[0] = stamps[0];
        check->sole_epoch = count == 1 ? epoch : 0;
        check->since = now;
        check->epoch = epoch;
    }
}

/* Holds the lock meanwhile, but changes no answer, and so leaves the version as it was. */
int spm_memo_recheck(const struct spm_memo *memo, spm_word *entry, spm_word version)
{
    uint32_t interrupts = spm_interrupts_off();
    bool locked = memo->state->version == version;
    if (locked) {
        memo->state->version = version + SPM_MEMO_BUSY - SPM_MEMO_READY;
    }
    spm_interrupts_restore(interrupts);
    if (!locked) {
        return false;
    }

    struct spm_memo_check *check = spm_memo_check_of(memo, entry);
    spm_word now = spm_num_stores();
    bool unchanged = entry[0] && spans_unchanged(spans_of(memo, entry), memo->ranges);
    if (unchanged) {
        check->since = now;
    }
    spm_memo_unlock(memo, 0);
    return unchanged;
}

static bool same_range(struct spm_memo_range left, struct spm_memo_range right)
{
    return left.begin == right.begin && left.end == right.end;
}

void spm_memo_watch(struct spm_memo_run *run)
{
    const struct spm_memo *memo = run->memo;
    struct span *spans = spans_of(memo, run->entry);
    bool known = run->entry[0];

    run->entry[0] = false;
    spm_memo_check_of(memo, run->entry)->stamps[0] = &never;
    run->part_count = run->kept_parts = run->next_element = 0;
    run->alone = !interrupts_are_possible() && copies_are_idle();
    run->epoch = spm_track_epoch;
    run->since = spm_num_stores();

    /* Parts keep their values only if the other ranges are unchanged. Those then keep their
     * watches, as a write just before a new watch would go unseen. */
    bool keeps_parts = memo->parts && known && same_range(spans[0].range, run->ranges[0]);
    for (spm_word index = 1; index < memo->ranges; index++) {
        struct span *span = &spans[index];
        if (known && same_range(span->range, run->ranges[index]) && spans_unchanged(span, 1)) {
            span->has_copies = false;
        } else {
            watch_span(span, run->ranges[index]);
            keeps_parts = false;
        }
    }
    memcpy(run->earlier, keeps_parts ? &spans[0].body : &(spm_watch){0}, sizeof run->earlier);
    watch_span(&spans[0], run->ranges[0]);
}

/* Elements of a part: whole sub-pages' worth, and few enough parts to leave one for a ragged start.
 */
static spm_word part_elements(spm_word bytes, spm_word element_bytes, spm_word parts)
{
    spm_word part_bytes = spm_sub_page_bytes();
    if (parts < 2 || !part_bytes) {
        return bytes / element_bytes;
    }
    while (part_bytes / element_bytes * element_bytes <= bytes / (parts - 1)) {
        part_bytes *= 2;
    }
    return part_bytes / element_bytes;
}

static bool part_unchanged(const struct spm_memo_run *run, const struct span *span, spm_word begin,
                           spm_word end)
{
    spm_watch earlier = {run->earlier[0], run->earlier[1], run->earlier[2]};
    if (!earlier.epoch || begin < body_of(span).begin || end > body_of(span).end) {
        return false;
    }
    spm_word step = spm_sub_page_bytes();
    for (spm_word address = begin & -step; address < end; address += step) {
        if (!spm_sub_page_unchanged(&earlier, at(address))) {
            return false;
        }
    }
    return true;
}

int spm_memo_next_part(struct spm_memo_run *run, spm_word element_bytes, struct spm_memo_part *part)
{
    const struct spm_memo *memo = run->memo;
    struct span *spans = spans_of(memo, run->entry);
    spm_word bytes = length(spans->range), first = run->next_element;
    if (first * element_bytes >= bytes) {
        return false;
    }
    if (first == 0) {
        run->elements = bytes / element_bytes;
        run->part_elements = part_elements(bytes, element_bytes, memo->parts);
    }
    spm_word end = first + run->part_elements;
    if (first == 0 && memo->parts >= 2 && spm_sub_page_bytes()) {
        end -= spans->range.begin % spm_sub_page_bytes() / element_bytes % run->part_elements;
    }
    end = end < run->elements ? end : run->elements;

    part->spm_first = first;
    part->spm_end = run->next_element = end;
    part->spm_value = (spm_word *)(spans + memo->ranges) + run->part_count++ * memo->value_words;
    part->spm_changed = !part_unchanged(run, spans, spans->range.begin + first * element_bytes,
                                        spans->range.begin + end * element_bytes);
    run->kept_parts += !part->spm_changed;
    return true;
}

/* A range that the computation told must have been unchanged since it began. */
static void backdate(spm_watch *watch, const struct spm_memo_run *run)
{
    if (watch->epoch != run->epoch) {
        *watch = (spm_watch){0};
    } else if (watch->since > run->since) {
        watch->since = run->since;
    }
}

/* The copies count only if they are what the computation read. */
static void copy_edges(struct span *span, bool alone)
{
    span->has_copies = true;
    for (int edge = HEAD; edge < EDGES; edge++) {
        if (span->edge_bytes[edge] && span->edges[edge].epoch) {
            memcpy(span->copies[edge], edge_of(span, edge), span->edge_bytes[edge]);
            span->has_copies &= alone || spm_unchanged(&span->edges[edge]);
        } else if (span->edge_bytes[edge]) {
            span->has_copies = false;
        }
    }
}

void spm_memo_seal(struct spm_memo_run *run)
{
    const struct spm_memo *memo = run->memo;
    struct span *spans = spans_of(memo, run->entry);

    for (spm_word index = 0; index < memo->ranges; index++) {
        struct span *span = &spans[index];
        if (!same_range(span->range, run->ranges[index])) {
            watch_span(span, run->ranges[index]);
            if (!run->alone) {
                backdate(&span->body, run);
                backdate(&span->edges[HEAD], run);
                backdate(&span->edges[TAIL], run);
            }
        }
        copy_edges(span, run->alone);
    }
    arm(memo, run->entry);
    memo->state->hits += 2 * run->kept_parts > run->part_count;
    run->entry[0] = true;
}

int spm_memo_apart(const struct spm_memo_range *ranges, spm_word count, const void *address,
                   spm_word bytes)
{
    spm_word begin = (uintptr_t)address;
    for (; count; ranges++, count--) {
        if (ranges->begin < begin + bytes && begin < ranges->end) {
            return false;
        }
    }
    return true;
}
