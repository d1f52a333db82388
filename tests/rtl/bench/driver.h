/* What firmware can do, each with the checks of its contract. */
#ifndef TESTS_RTL_BENCH_DRIVER_H
#define TESTS_RTL_BENCH_DRIVER_H

#include "tests/rtl/bench/bench.h"

/* Loads and stores. They first wait for the copies that their bytes belong to, and no others. */
void drive_accesses(struct bench *bench, struct request *requests, size_t count);

/* These load, or store random bytes, word by word. They return whether no access failed. */
bool drive_load(struct bench *bench, uint32_t address, uint32_t bytes);
bool drive_store(struct bench *bench, uint32_t address, uint32_t bytes);

/* Registers. Only a try may fault, and it returns whether it did not. */
uint32_t drive_read(struct bench *bench, uint32_t offset);
void drive_write(struct bench *bench, uint32_t offset, uint32_t value);
bool drive_try_read(struct bench *bench, uint32_t offset);
bool drive_try_write(struct bench *bench, uint32_t offset, uint32_t value);
void drive_expect(struct bench *bench, uint32_t offset, uint32_t value);

void drive_split(struct bench *bench, uint32_t direct_ways);
void drive_range(struct bench *bench, uint32_t address, uint32_t bytes, uint32_t command);

/* The history log gets up to LENDABLE_BYTES from this address. Nothing else may then write there.
 */
enum {
    LENDABLE_BYTES = 16384
};
uint32_t lendable_address(const struct bench *bench);
void drive_lend(struct bench *bench, uint32_t bytes);

/* Whether any of the bytes are the history log's or the DTLB's. */
bool meets_reserved(const struct bench *bench, uint32_t address, uint32_t bytes);

/* The DTLB, after tables_lay_out(). `bits` go into the alias's leaf. A root entry that is no leaf
 * leads to a table of small pages, whatever its frame. */
void drive_translation(struct bench *bench, bool on);
void drive_map(struct bench *bench, struct alias *alias, uint32_t physical, uint32_t bits);
void drive_root_entry(struct bench *bench, const struct alias *alias, uint32_t pte);

/* Tracking starts with no page. A page that is added has random structures, if there is room. */
void drive_tracking(struct bench *bench, bool on);
void drive_track(struct bench *bench, uint32_t physical);
uint8_t random_index(struct bench *bench);

struct request drive_instruction(struct bench *bench, unsigned funct3, uint32_t rs1, uint32_t rs2);

/* Checks that the count is from before every unfinished copy. */
void drive_num_stores(struct bench *bench);

/* Another manager changes memory, under the coherence contract: clean, write, invalidate. */
void drive_foreign_write(struct bench *bench, uint32_t address, uint32_t bytes);

/* Returns the copy's ticket. */
uint32_t drive_copy(struct bench *bench, struct copy copy);
void drive_wait(struct bench *bench, uint32_t ticket);

/* Waits for the copies that a load or a store of this byte would race with. */
void drive_wait_for_byte(struct bench *bench, uint32_t address, bool write);

/* Reads DMA_FINISHED, and returns whether every copy has. */
bool drive_poll(struct bench *bench);

/* Checks ERROR without waiting for anything, and returns it. */
uint32_t drive_peek_errors(struct bench *bench);

/* Lets all settle, checks the errors and the counters, and clears and returns ERROR. */
uint32_t drive_audit(struct bench *bench);

void drive_final_checks(struct bench *bench);

#endif
