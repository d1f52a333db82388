#include "tests/model/dtlb_world.h"

struct world world;

uint32_t world_below(uint64_t limit)
{
    world.random = world.random * UINT64_C(6364136223846793005) + 1442695040888963407U;
    return (uint32_t)((world.random >> 32) % limit);
}

struct response world_request(struct access access)
{
    access.cycle = world.cycle;
    access.byte_enable = access.byte_enable ? access.byte_enable : 0xf;

    struct response response = world.engine->ops->access(world.engine, &access);

    world.cycle = response.cycle + 1 + world_below(2) * world_below(4);
    return response;
}

struct response world_set(uint32_t offset, uint32_t data)
{
    return world_request(
        (struct access){.address = world.config->map_registers + offset, data, .write = true});
}

struct response world_get(uint32_t offset)
{
    return world_request((struct access){.address = world.config->map_registers + offset});
}

struct response world_execute(enum instruction instruction, uint32_t rs1, uint32_t rs2)
{
    if (world_below(2) == 0) {
        return world_request((struct access){.address = rs1,
                                             rs2,
                                             .instruction = instruction,
                                             .write = instruction == INSTRUCTION_STORE_INDEX});
    }
    world_set(SPM_REG_MEMO_OPERAND, rs1);
    switch (instruction) {
    case INSTRUCTION_NUM_STORES:
        return world_get(SPM_REG_MEMO_STORES);
    case INSTRUCTION_GET_INDEX:
        return world_get(SPM_REG_MEMO_INDEX);
    case INSTRUCTION_STORE_INDEX:
        return world_set(SPM_REG_MEMO_INDEX, rs2);
    case INSTRUCTION_LAST_UPDATE:
        return world_get(rs2 ? SPM_REG_MEMO_STRUCTURE_UPDATE + 4 * rs1
                             : SPM_REG_MEMO_SUB_PAGE_UPDATE);
    default:
        world_set(SPM_REG_MEMO_SINCE, rs2);
        return world_get(SPM_REG_MEMO_CHECK);
    }
}

void world_poke_word(uint32_t address, uint32_t word)
{
    world.engine->ops->advance(world.engine, world.cycle);
    world.engine->ops->poke(world.engine, address, &word, sizeof word);
}

uint32_t world_frame_address(uint32_t frame)
{
    return frame == FRAMES - 1 ? world.config->map_direct : FRAMES_BASE + frame * PAGE;
}

uint32_t world_frame_of(uint32_t physical)
{
    return physical < FRAMES_BASE ? FRAMES - 1 : (physical - FRAMES_BASE) / PAGE;
}

void world_note_write(uint32_t first, uint64_t bytes)
{
    world.serial++;
    for (uint32_t frame = 0; frame < FRAMES && bytes > 0; frame++) {
        for (uint32_t i = 0; i < world.config->memo_sub_pages; i++) {
            uint64_t start = world_frame_address(frame) + i * world.sub_page_bytes;

            if (start < first + bytes && start + world.sub_page_bytes > first) {
                world.written[frame][i] = world.serial;
                world.structure_written[world.owner[frame][i]] = world.serial;
            }
        }
    }
}

void world_note_copy(void)
{
    for (uint32_t row = 0; row < world.copy_rows; row++) {
        world_note_write(world.copy_first + row * world.copy_stride, world.copy_bytes);
    }
}

void world_finish_copy(void)
{
    if (world.copying) {
        world_set(SPM_REG_DMA_WAIT, world_get(SPM_REG_DMA_STARTED).data);
        world.copying = false;
    }
}

struct place world_any_place(void)
{
    uint32_t frame = world_below(2) ? world_below(3) : world_below(FRAMES);
    uint32_t offset = world_below(frame == FRAMES - 1 || world_below(2) ? 512 : PAGE) & ~3U;
    struct place place = {world_frame_address(frame) + offset, world_frame_address(frame) + offset,
                          0, 0};

    if (world.translating && world_below(2) == 0) {
        uint32_t page = world_below(2) ? world_below(3) : world_below(PAGES);
        uint32_t pte = world.ptes[page];

        offset %= 512;
        place = (struct place){WINDOW + page * PAGE + offset, (pte >> 10 << 12) + offset, 0, 0};
        if (!(pte & 1) || (pte & 6) == 4 || !(pte & 0xa)) {
            place.load_fault = SPM_FAULT_UNMAPPED;
        } else if ((pte & 0x42) != 0x42 ||
                   place.physical >> 12 == world.config->map_registers >> 12) {
            place.load_fault = SPM_FAULT_DENIED;
        } else if (pte >> 30) {
            place.load_fault = SPM_FAULT_WALK;
        }
        place.store_fault = place.load_fault != SPM_FAULT_UNMAPPED && (pte & 0x84) != 0x84
                                ? SPM_FAULT_DENIED
                                : place.load_fault;
    } else if (world.translating && frame != FRAMES - 1 && world_below(3) == 0) {
        place.virtual += ALIAS - 0x80000000U;
    }
    return place;
}
