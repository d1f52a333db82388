/* What each op does, as RUN_<kind>: statements for threaded.c, on its variables and labels. One
 * that runs to its end is followed by the next op. */
#ifndef HARNESS_CORE_HANDLERS_H
#define HARNESS_CORE_HANDLERS_H

#define RD core->x[op->rd]
#define RS1 core->x[op->rs1]
#define RS2 core->x[op->rs2]
#define SIGNED(value) ((int32_t)(value))
#define WIDE(value) ((int64_t)SIGNED(value))
#define RARELY(condition) __builtin_expect(condition, 0)

#define DISPATCH() goto *(op->handler) /* NOLINT(bugprone-macro-parentheses) */

#define COMPUTE(value) RD = (uint32_t)(value)

#define RUN_CONSTANT COMPUTE(op->immediate)
#define RUN_ADDI COMPUTE(RS1 + op->immediate)
#define RUN_SLTI COMPUTE(SIGNED(RS1) < SIGNED(op->immediate))
#define RUN_SLTIU COMPUTE(RS1 < op->immediate)
#define RUN_XORI COMPUTE(RS1 ^ op->immediate)
#define RUN_ORI COMPUTE(RS1 | op->immediate)
#define RUN_ANDI COMPUTE((RS1)&op->immediate)
#define RUN_SLLI COMPUTE(RS1 << op->immediate)
#define RUN_SRLI COMPUTE(RS1 >> op->immediate)
#define RUN_SRAI COMPUTE(SIGNED(RS1) >> op->immediate)
#define RUN_ADD COMPUTE(RS1 + RS2)
#define RUN_SUB COMPUTE(RS1 - RS2)
#define RUN_SLL COMPUTE(RS1 << RS2 % 32)
#define RUN_SLT COMPUTE(SIGNED(RS1) < SIGNED(RS2))
#define RUN_SLTU COMPUTE(RS1 < RS2)
#define RUN_XOR COMPUTE(RS1 ^ RS2)
#define RUN_SRL COMPUTE(RS1 >> RS2 % 32)
#define RUN_SRA COMPUTE(SIGNED(RS1) >> RS2 % 32)
#define RUN_OR COMPUTE(RS1 | RS2)
#define RUN_AND COMPUTE((RS1) & (RS2))
#define RUN_MUL COMPUTE((RS1) * (RS2))
#define RUN_MULH COMPUTE(WIDE(RS1) * WIDE(RS2) >> 32)
#define RUN_MULHSU COMPUTE(WIDE(RS1) * (int64_t)RS2 >> 32)
#define RUN_MULHU COMPUTE((uint64_t)RS1 *RS2 >> 32)

#define DIVIDE(value, by_zero)                                                                     \
    if (RARELY(RS2 == 0)) {                                                                        \
        slack += TALLY_CYCLES(CYCLES_DIVIDE - CYCLES_DIVIDE_BY_ZERO);                              \
        COMPUTE(by_zero);                                                                          \
    } else {                                                                                       \
        COMPUTE(value);                                                                            \
    }

/* Widened, the one quotient that overflows needs no case of its own. */
#define RUN_DIV DIVIDE(WIDE(RS1) / WIDE(RS2), UINT32_MAX)
#define RUN_DIVU DIVIDE(RS1 / RS2, UINT32_MAX)
#define RUN_REM DIVIDE(WIDE(RS1) % WIDE(RS2), RS1)
#define RUN_REMU DIVIDE(RS1 % RS2, RS1)

#define ADJUST_STACK(bytes)                                                                        \
    word = core->x[REGISTER_SP] + (bytes);                                                         \
    if (RARELY(word < core->stack.limit) && RS1 >= core->stack.guard) {                            \
        goto stack_limit;                                                                          \
    }                                                                                              \
    core->x[REGISTER_SP] = word

#define RUN_ADDI_SP ADJUST_STACK(op->immediate)
#define RUN_ADD_SP ADJUST_STACK(RS2)
#define RUN_SUB_SP ADJUST_STACK(-RS2)

/* A misaligned address keeps low bits under the mask, and so matches no granule. */
#define LOOK_ASIDE(type, granule, slow)                                                            \
    word = RS1 + op->immediate;                                                                    \
    entry = &entries[(word >> granule_bits) % LOOKASIDE_ENTRIES];                                  \
    if (RARELY((word & masks[sizeof(type) / 2]) != entry->granule) ||                              \
        RARELY(op->counts >= slack)) {                                                             \
        goto slow;                                                                                 \
    }                                                                                              \
    host = (void *)(entry->host_offset + word)

#define LOAD(type)                                                                                 \
    LOOK_ASIDE(type, load_granule, slow_load);                                                     \
    COMPUTE(*(type *)memcpy(&(type){0}, host, sizeof(type)))

#define STORE(type)                                                                                \
    LOOK_ASIDE(type, store_granule, slow_store);                                                   \
    memcpy(host, &(type){(type)RS2}, sizeof(type))

#define RUN_LB LOAD(int8_t)
#define RUN_LH LOAD(int16_t)
#define RUN_LW LOAD(uint32_t)
#define RUN_LBU LOAD(uint8_t)
#define RUN_LHU LOAD(uint16_t)
#define RUN_SB STORE(uint8_t)
#define RUN_SH STORE(uint16_t)
#define RUN_SW STORE(uint32_t)

#define ENTER(block, cost)                                                                         \
    slack -= (cost);                                                                               \
    op = (block);                                                                                  \
    if (RARELY(slack <= least_slack)) {                                                            \
        goto LINK;                                                                                 \
    }                                                                                              \
    DISPATCH()

#define BRANCH(taken)                                                                              \
    if (taken) {                                                                                   \
        RUN_CONTINUE;                                                                              \
    }

#define RUN_CONTINUE ENTER(op->target, op->counts)
#define RUN_BEQ BRANCH(RS1 == RS2)
#define RUN_BNE BRANCH(RS1 != RS2)
#define RUN_BLT BRANCH(SIGNED(RS1) < SIGNED(RS2))
#define RUN_BGE BRANCH(SIGNED(RS1) >= SIGNED(RS2))
#define RUN_BLTU BRANCH(RS1 < RS2)
#define RUN_BGEU BRANCH(RS1 >= RS2)

#define RUN_JAL                                                                                    \
    COMPUTE(op->pc + op->size_bytes);                                                              \
    RUN_CONTINUE

#define RUN_JALR                                                                                   \
    word = (RS1 + op->immediate) & ~1U;                                                            \
    COMPUTE(op->pc + op->size_bytes);                                                              \
    ENTER_INDIRECT

#define ENTER_INDIRECT                                                                             \
    guess = *blocks_bucket(&core->blocks, word);                                                   \
    if (RARELY(guess->pc != word)) {                                                               \
        goto wrong_guess;                                                                          \
    }                                                                                              \
    ENTER(guess, op->counts + block_entry_cost(guess))

#endif
