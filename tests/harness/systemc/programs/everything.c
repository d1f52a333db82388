/* Uses all that crosses the sockets: misses, copies, host input, the timer and the stamps. */
#include <spm_dma.h>
#include <spm_track.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static unsigned table[24000] SPM_TRACKED;

static int watch_the_camera(void)
{
    volatile unsigned char *pixel = (void *)0x60000000;

    do {
        spm_invalidate((void *)pixel, 1);
    } while (*pixel < 2);
    printf("frame %d\n", *pixel);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "camera") == 0) {
        return watch_the_camera();
    }
    for (unsigned i = 0; i < 3000; i++) {
        table[i * 1531 % 24000] = i;
    }

    unsigned *direct = spm_direct_split(4096);
    spm_watch watch = spm_track(table, 1024);
    bool before = spm_unchanged(&watch);

    spm_dma_wait(spm_dma_copy(direct, table + 1531, 4000));
    spm_dma_copy((char *)table + 3, direct, 701);
    fread(table + 20000, 1, 99, stdin);
    spm_dma_wait_all();
    printf("%s %u %u %d %d %lu\n", (char *)(table + 20000), direct[0], table[0], before,
           spm_unchanged(&watch), (unsigned long)clock());
    return argc > 1 ? direct[1 << 13] : 5;
}
