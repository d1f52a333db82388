/* For test_dtlb: an engine, and a plain account of what is mapped where and what was written when.
 */
#ifndef TESTS_MODEL_DTLB_WORLD_H
#define TESTS_MODEL_DTLB_WORLD_H

#include "harness/engine/engine.h"

#define FRAMES_BASE 0x803f4000U /* across the end of a megapage */
#define TABLES 0x90000000U      /* the root, and then the table of WINDOW */
#define DIRECTORY 0x91000000U   /* the root, three tables and the records */
#define WINDOW 0x10000000U      /* of small pages */
#define ALIAS 0x20000000U       /* of the frames' two megapages */

enum {
    PAGE = 4096,
    FRAMES = 25, /* the last is the direct window's first */
    PAGES = 40,
    WATCHES = 8,
    READ_WRITE = 0xc7
};

struct watch {
    uint32_t since;
    uint64_t serial;
    bool exact; /* no copy was unfinished */
};

struct world {
    struct engine *engine;
    struct spmkit_config *config;
    uint64_t random, cycle, serial;
    uint32_t sub_page_bytes, never, ptes[PAGES];
    bool translating, copying, has_record[FRAMES];
    uint8_t owner[FRAMES][128];
    uint64_t written[FRAMES][128], structure_written[256]; /* the serial of the latest write */
    uint32_t copy_first, copy_bytes, copy_rows, copy_stride;
    struct watch watches[WATCHES];
    unsigned unchanged, changed, faults;
    const char *problem;
};

struct place {
    uint32_t virtual, physical, load_fault, store_fault;
};

extern struct world world;

uint32_t world_below(uint64_t limit);
struct response world_request(struct access access);
struct response world_set(uint32_t offset, uint32_t data);
struct response world_get(uint32_t offset);

/* By the port or by the registers. */
struct response world_execute(enum instruction instruction, uint32_t rs1, uint32_t rs2);

void world_poke_word(uint32_t address, uint32_t word);
uint32_t world_frame_address(uint32_t frame);
uint32_t world_frame_of(uint32_t physical);
void world_note_write(uint32_t first, uint64_t bytes);
void world_note_copy(void);
void world_finish_copy(void);
struct place world_any_place(void);

#endif
