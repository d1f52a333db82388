/* Memo checks: skip a computation whose inputs are those of an earlier run. docs/memo.md has an
 * example of each kind.
 *
 * A key is an array of words that holds every scalar input, and a value one that holds every
 * output. Keys are compared as bits. A memo may be used from any task or interrupt: while one of
 * them changes it, the others find nothing and save nothing. Each call is a compiler barrier.
 *
 * Rewritten sources include this file before their own feature macros and types, so it includes no
 * other and is valid under -std=c89. */
#ifndef SPM_MEMO_H
#define SPM_MEMO_H

typedef __UINT32_TYPE__ spm_word;

#define SPM_MEMO_INLINE static __inline__ __attribute__((__always_inline__, __unused__))
#define SPM_MEMO_BARRIER() __asm__ __volatile__("" ::: "memory")
#define SPM_MEMO_UNROLL _Pragma("GCC unroll 32")

/* Moves a variable into or out of a key or value, from word `at`. Start the array as zeros. */
#define SPM_MEMO_PUT(words, at, variable)                                                          \
    do {                                                                                           \
        __typeof__(variable) spm_moved = (variable);                                               \
        __builtin_memcpy((words) + (at), &spm_moved, sizeof spm_moved);                            \
    } while (0)
#define SPM_MEMO_GET(words, at, variable)                                                          \
    do {                                                                                           \
        __typeof__(variable) spm_moved;                                                            \
        __builtin_memcpy(&spm_moved, (words) + (at), sizeof spm_moved);                            \
        (variable) = spm_moved;                                                                    \
    } while (0)

/* Defines a memo of scalar inputs that remembers `history` keys: up to 8, or a power of two.
 * `worth` is the number of misses whose checks one hit pays for. A memo that does worse than that
 * switches itself off, and tries again at growing intervals. */
#define SPM_MEMO(name, key_words, value_words, history, worth)                                     \
    SPM_MEMO_DEFINE(name, key_words, value_words, history, worth, 0, 0, 4)

/* The same for a computation that also reads `ranges` ranges of memory. The key must determine
 * where they lie. Unless `parts` is 0, the first range is cut into at most that many, each with a
 * value of its own. The storage shares no sub-page with the program's data. */
#define SPM_MEMO_TRACKED(name, key_words, value_words, history, worth, ranges, parts)              \
    SPM_MEMO_DEFINE(name, key_words, value_words, history, worth, ranges, parts,                   \
                    SPM_MEMO_EDGE_BYTES)

enum {
    SPM_MEMO_READY = 1,             /* in the version: the entries may be read */
    SPM_MEMO_BUSY = 2,              /* someone is changing them */
    SPM_MEMO_CHANGE = 4,            /* the rest of the version counts the changes */
    SPM_MEMO_EDGE_BYTES = 256,      /* the largest sub-page whose neighbours can be told apart */
    SPM_MEMO_MOST_BYTES = 64 << 20, /* in a range */
    SPM_MEMO_CHECK_WORDS = 6,       /* a struct spm_memo_check, which ends a tracked entry */
    SPM_MEMO_SPAN_WORDS = 12 + 2 * SPM_MEMO_EDGE_BYTES / 4
};

/* An entry is a word that says it is valid, the key and the value. */
#define SPM_MEMO_ENTRY_WORDS(key_words, value_words, ranges)                                       \
    (1 + (key_words) + (value_words) + ((ranges) ? SPM_MEMO_CHECK_WORDS : 0))
#define SPM_MEMO_EXTRA_WORDS(value_words, ranges, parts)                                           \
    ((ranges)*SPM_MEMO_SPAN_WORDS + (parts) * (value_words))

#define SPM_MEMO_DEFINE(name, key_words, value_words, history, worth, ranges, parts, alignment)    \
    static struct __attribute__((__aligned__(alignment))) {                                        \
        struct spm_memo_state spm_state;                                                           \
        spm_word spm_words[(history) * (SPM_MEMO_ENTRY_WORDS(key_words, value_words, ranges) +     \
                                        SPM_MEMO_EXTRA_WORDS(value_words, ranges, parts))];        \
        unsigned spm_history_is_up_to_8_or_a_power_of_two : (history) > 0 &&                       \
            ((history) <= 8 || ((history) & ((history)-1)) == 0);                                  \
    } name##_storage;                                                                              \
    static const struct spm_memo name = {&name##_storage.spm_state,                                \
                                         name##_storage.spm_words,                                 \
                                         key_words,                                                \
                                         value_words,                                              \
                                         history,                                                  \
                                         worth,                                                    \
                                         ranges,                                                   \
                                         parts}

struct spm_memo_state {
    spm_word version;
    spm_word hits, misses; /* since the last verdict */
    spm_word rest;         /* calls for which it stays off */
    spm_word failures;     /* verdicts against it in a row */
};

struct spm_memo {
    struct spm_memo_state *state;
    spm_word *entries;
    spm_word key_words, value_words, history, worth, ranges, parts;
};

/* The ranges' structures, if there are few enough, and when they were last known to be unchanged.
 * A structure is the address of its stamp. */
struct __attribute__((__may_alias__)) spm_memo_check {
    const volatile spm_word *stamps[3];
    spm_word since, epoch;
    spm_word sole_epoch; /* 0 unless there is only one structure */
};

/* The bytes [begin, end). It is empty unless begin < end. */
struct spm_memo_range {
    spm_word begin, end;
};

/* One computation, from spm_memo_begin to spm_memo_end. */
struct spm_memo_run {
    const struct spm_memo *memo;
    const struct spm_memo_range *ranges;
    spm_word *entry;
    spm_word since, epoch; /* when it began */
    spm_word alone;        /* neither an interrupt nor a copy can write while it runs */
    spm_word earlier[3];   /* the watch under which the parts' values hold */
    spm_word elements, part_elements, next_element;
    spm_word part_count, kept_parts;
};

/* Rewritten sources use these members where any ordinary name may be a macro. */
struct spm_memo_part {
    spm_word spm_first, spm_end; /* elements of the first range */
    spm_word spm_changed;        /* if so, compute the value anew */
    spm_word *spm_value;
};

/* That of spm_track.h, which this file cannot include. */
extern volatile spm_word spm_memo_epoch __asm__("spm_track_epoch");

/* The slow paths, for the functions below. */
int spm_memo_lock(const struct spm_memo *memo);
int spm_memo_recheck(const struct spm_memo *memo, spm_word *entry, spm_word version);
void spm_memo_watch(struct spm_memo_run *run);
void spm_memo_seal(struct spm_memo_run *run);

/* The analyzer does not see that a memo has the lengths of its arrays.
 * NOLINTBEGIN(clang-analyzer-core.uninitialized.Assign,clang-analyzer-core.UndefinedBinary*) */

SPM_MEMO_INLINE spm_word spm_memo_ways(spm_word history)
{
    return history <= 8 ? history : 4;
}

SPM_MEMO_INLINE spm_word spm_memo_hash(const spm_word *key, spm_word words)
{
    spm_word hash = 0, word;
    SPM_MEMO_UNROLL
    for (word = 0; word < words; word++) {
        hash = (hash + key[word]) * 0x9e3779b1u;
    }
    return hash;
}

/* The first of the entries that may hold a key. */
SPM_MEMO_INLINE spm_word spm_memo_first_way(spm_word history, spm_word hash)
{
    return history <= 8 ? 0 : hash >> (__builtin_clz(history) + 3) << 2;
}

SPM_MEMO_INLINE int spm_memo_same(const spm_word *left, const spm_word *right, spm_word words)
{
    spm_word word;
    SPM_MEMO_UNROLL
    for (word = 0; word < words; word++) {
        if (__builtin_expect(left[word] != right[word], 0)) {
            return 0;
        }
    }
    return 1;
}

SPM_MEMO_INLINE void spm_memo_copy(spm_word *to, const spm_word *from, spm_word words)
{
    spm_word word;
    SPM_MEMO_UNROLL
    for (word = 0; word < words; word++) {
        to[word] = from[word];
    }
}

/* NOLINTEND(clang-analyzer-core.uninitialized.Assign,clang-analyzer-core.UndefinedBinary*) */

SPM_MEMO_INLINE spm_word spm_memo_entry_words(const struct spm_memo *memo)
{
    return SPM_MEMO_ENTRY_WORDS(memo->key_words, memo->value_words, memo->ranges);
}

SPM_MEMO_INLINE spm_word *spm_memo_set(const struct spm_memo *memo, const spm_word *key)
{
    spm_word way = spm_memo_first_way(memo->history, spm_memo_hash(key, memo->key_words));
    return memo->entries + way * spm_memo_entry_words(memo);
}

/* A memo's only entry is valid once the memo is ready. */
SPM_MEMO_INLINE spm_word *spm_memo_entry(const struct spm_memo *memo, const spm_word *key)
{
    spm_word *entry = spm_memo_set(memo, key), ways = spm_memo_ways(memo->history);
    do {
        if (spm_memo_same(entry + 1, key, memo->key_words) && (memo->history == 1 || entry[0])) {
            return entry;
        }
        entry += spm_memo_entry_words(memo);
    } while (--ways);
    return 0;
}

/* Gives the oldest entry, or about the oldest if there are several sets, to the key. */
SPM_MEMO_INLINE spm_word *spm_memo_replace(const struct spm_memo *memo, const spm_word *key)
{
    spm_word way = memo->state->version / SPM_MEMO_CHANGE % spm_memo_ways(memo->history);
    spm_word *entry = spm_memo_set(memo, key) + way * spm_memo_entry_words(memo);
    spm_memo_copy(entry + 1, key, memo->key_words);
    return entry;
}

/* After a miss: whether the memo has switched itself off for this call. */
SPM_MEMO_INLINE int spm_memo_rests(const struct spm_memo *memo)
{
    spm_word rest = memo->state->rest;
    if (rest) {
        memo->state->rest = rest - 1;
    }
    return rest != 0;
}

/* Counts a miss. If the result is not 0, the caller alone may change the entries. */
SPM_MEMO_INLINE int spm_memo_claim(const struct spm_memo *memo)
{
    return !spm_memo_rests(memo) && spm_memo_lock(memo);
}

SPM_MEMO_INLINE void spm_memo_unlock(const struct spm_memo *memo, spm_word change)
{
    SPM_MEMO_BARRIER();
    memo->state->version += change + SPM_MEMO_READY - SPM_MEMO_BUSY;
    SPM_MEMO_BARRIER();
}

SPM_MEMO_INLINE struct spm_memo_check *spm_memo_check_of(const struct spm_memo *memo,
                                                         spm_word *entry)
{
    return (struct spm_memo_check *)(entry + 1 + memo->key_words + memo->value_words);
}

/* The usual case, which needs no call. An entry that is changed meanwhile still points at stamps.
 */
SPM_MEMO_INLINE int spm_memo_stamps_hold(const struct spm_memo_check *check)
{
    spm_word since = check->since;
    if (*check->stamps[0] > since) {
        return 0;
    }
    if (__builtin_expect(check->sole_epoch == spm_memo_epoch, 1)) {
        return 1;
    }
    return *check->stamps[1] <= since && *check->stamps[2] <= since &&
           check->epoch == spm_memo_epoch;
}

/* Whether the value is known. If not, `value` holds nothing of use.
 *
 * It takes no lock: it reads the version before and after, and a change in between is a miss. */
SPM_MEMO_INLINE int spm_memo_find(const struct spm_memo *memo, const spm_word *key, spm_word *value)
{
    spm_word version, *entry;
    SPM_MEMO_BARRIER();
    version = memo->state->version;
    SPM_MEMO_BARRIER();
    entry = __builtin_expect(version & SPM_MEMO_READY, 1) ? spm_memo_entry(memo, key) : 0;
    if (!entry) {
        return 0;
    }
    if (memo->ranges &&
        __builtin_expect(!spm_memo_stamps_hold(spm_memo_check_of(memo, entry)), 0) &&
        !spm_memo_recheck(memo, entry, version)) {
        return 0;
    }
    spm_memo_copy(value, entry + 1 + memo->key_words, memo->value_words);
    SPM_MEMO_BARRIER();
    if (__builtin_expect(memo->state->version != version, 0)) {
        return 0;
    }
    memo->state->hits++;
    return 1;
}

/* After a miss in a memo of scalar inputs. The key must be the one from before the computation. */
SPM_MEMO_INLINE void spm_memo_save(const struct spm_memo *memo, const spm_word *key,
                                   const spm_word *value)
{
    if (spm_memo_claim(memo)) {
        spm_word *entry = spm_memo_replace(memo, key);
        spm_memo_copy(entry + 1 + memo->key_words, value, memo->value_words);
        entry[0] = 1;
        spm_memo_unlock(memo, SPM_MEMO_CHANGE);
    }
}

/* After a miss in a tracked memo, and before the computation. If the result is 0, run the plain
 * code. If not, call spm_memo_end. This registers the ranges. One that only the computation can
 * tell may be empty now, and be filled in before spm_memo_end. */
SPM_MEMO_INLINE int spm_memo_begin(const struct spm_memo *memo, struct spm_memo_run *run,
                                   const spm_word *key, const struct spm_memo_range *ranges)
{
    if ((memo->parts && ranges->end - ranges->begin > SPM_MEMO_MOST_BYTES) ||
        !spm_memo_claim(memo)) {
        return 0;
    }
    run->memo = memo;
    run->ranges = ranges;
    run->entry = spm_memo_entry(memo, key);
    if (!run->entry) {
        run->entry = spm_memo_replace(memo, key);
        run->entry[0] = 0;
    }
    spm_memo_watch(run);
    SPM_MEMO_BARRIER();
    return 1;
}

/* Gives each part of the first range in turn, and then 0. Visit them all. */
int spm_memo_next_part(struct spm_memo_run *run, spm_word element_bytes,
                       struct spm_memo_part *part);

/* With a null value, nothing is remembered. */
SPM_MEMO_INLINE void spm_memo_end(const struct spm_memo *memo, struct spm_memo_run *run,
                                  const spm_word *value)
{
    SPM_MEMO_BARRIER();
    if (value) {
        spm_memo_copy(run->entry + 1 + memo->key_words, value, memo->value_words);
        spm_memo_seal(run);
    }
    spm_memo_unlock(memo, SPM_MEMO_CHANGE);
}

/* `count` elements. Past the end of the address space, it is a range that cannot be tracked. */
SPM_MEMO_INLINE struct spm_memo_range spm_memo_elements(const void *first, spm_word count,
                                                        spm_word element_bytes)
{
    struct spm_memo_range range;
    range.begin = (spm_word)(__UINTPTR_TYPE__)first;
    if (__builtin_mul_overflow(count, element_bytes, &range.end) ||
        __builtin_add_overflow(range.begin, range.end, &range.end)) {
        range.begin = 0;
        range.end = ~0u;
    }
    return range;
}

/* Reads an lvalue, and widens a range, which starts as SPM_MEMO_NOTHING, to hold it. */
#define SPM_MEMO_NOTHING                                                                           \
    {                                                                                              \
        ~0u, 0                                                                                     \
    }
#define SPM_MEMO_NOTED(range, ...)                                                                 \
    (*__extension__({                                                                              \
        __auto_type spm_address = &(__VA_ARGS__);                                                  \
        spm_memo_note(&(range), spm_address, sizeof *spm_address);                                 \
        spm_address;                                                                               \
    }))

SPM_MEMO_INLINE void spm_memo_note(struct spm_memo_range *range, const void *address,
                                   spm_word bytes)
{
    spm_word begin = (spm_word)(__UINTPTR_TYPE__)address;
    if (__builtin_expect(begin < range->begin, 0)) {
        range->begin = begin;
    }
    if (begin + bytes > range->end) {
        range->end = begin + bytes;
    }
}

/* Whether none of the ranges holds any of these bytes. */
int spm_memo_apart(const struct spm_memo_range *ranges, spm_word count, const void *address,
                   spm_word bytes);

/* errno, as a word. Code that calls libm has it in the key, and is saved only if it is the same
 * afterwards. */
spm_word spm_memo_errno(void);

#endif
