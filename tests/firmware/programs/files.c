/* Files, through stdio and POSIX. It leaves unflushed.txt and redirected.txt to exit(). */
#include "check.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_text(const char *path, const char *mode, const char *text)
{
    FILE *file = fopen(path, mode);
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void lines(void)
{
    write_text("a b.txt", "w", "one\n");
    write_text("a b.txt", "a", "two");
    char line[16];
    FILE *file = fopen("a b.txt", "r+");
    CHECK(fgets(line, sizeof line, file) && !strcmp(line, "one\n"));
    CHECK(ungetc(getc(file), file) == 't' && ftell(file) == 4);
    CHECK(fgets(line, sizeof line, file) && !strcmp(line, "two"));
    CHECK(!fgets(line, sizeof line, file) && feof(file));
    CHECK(fseek(file, -3, SEEK_END) == 0 && fputc('T', file) == 'T' && fflush(NULL) == 0);

    char *grown = NULL;
    size_t capacity = 0;
    FILE *again = fopen("a b.txt", "r");
    CHECK(getline(&grown, &capacity, again) == 4);
    CHECK(getline(&grown, &capacity, again) == 3 && !strcmp(grown, "Two"));
    CHECK(getline(&grown, &capacity, again) == -1);
    free(grown);
    CHECK(fclose(again) == 0 && fclose(file) == 0);
}

static void names(void)
{
    struct stat status;
    CHECK(rename("a b.txt", "moved.txt") == 0);
    CHECK(!fopen("a b.txt", "r") && errno == ENOENT);
    CHECK(stat("moved.txt", &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 7);
    CHECK(stat(".", &status) == 0 && S_ISDIR(status.st_mode));
    CHECK(open("moved.txt", O_WRONLY | O_CREAT | O_EXCL) == -1 && errno == EEXIST);
    CHECK(remove("moved.txt") == 0 && access("moved.txt", F_OK) == -1);
    CHECK(remove("moved.txt") == -1 && errno == ENOENT);
    CHECK(!fopen("missing/file", "w") && errno == ENOENT);
    CHECK(!fopen(".", "w") && errno == EISDIR);

    static char long_name[300];
    memset(long_name, 'n', sizeof long_name - 1);
    CHECK(!fopen(long_name, "w") && errno == ENAMETOOLONG);

    int number = 0;
    FILE *temporary = tmpfile();
    CHECK(temporary && fputs("42", temporary) >= 0 && fseek(temporary, 0, SEEK_SET) == 0);
    CHECK(getc(temporary) == '4' && (number = getc(temporary)) == '2' && fclose(temporary) == 0);
}

static void large_transfers(void)
{
    static unsigned out[10001], in[10002];
    for (unsigned i = 0; i < 10001; i++) {
        out[i] = i * 2654435761u;
    }
    int file = open("large.bin", O_RDWR | O_CREAT | O_TRUNC, 0666);
    CHECK(lseek(file, 4, SEEK_SET) == 4 && write(file, out, sizeof out) == sizeof out);
    in[0] = 1;
    CHECK(lseek(file, 0, SEEK_SET) == 0 && read(file, in, sizeof in) == sizeof in);
    CHECK(in[0] == 0 && !memcmp(in + 1, out, sizeof out) && read(file, in, 1) == 0);
    CHECK(lseek(file, -1, SEEK_SET) == -1 && errno == EINVAL);
    CHECK(!isatty(file) && close(file) == 0 && unlink("large.bin") == 0);
    CHECK(read(file, in, 1) == -1 && errno == EBADF && write(-1, in, 1) == -1);
}

/* Runs of every kind of length, mixed with single bytes, against a copy in memory. */
static void mixed_transfers(void)
{
    static const int runs[] = {1, 3, 511, 1, 512, 2, 1500, 510, 0, 7, 1024};
    static char out[4100], in[4100];
    for (int i = 0; i < 4100; i++) {
        out[i] = (char)(i * 13 + (i >> 8));
    }
    FILE *file = fopen("mixed.bin", "w+b");
    long at = 0;
    for (int i = 0; i < 11; at += runs[i++] + 1) {
        CHECK(fwrite(out + at, 1, runs[i], file) == (size_t)runs[i]);
        CHECK(putc(out[at + runs[i]], file) != EOF);
    }
    fpos_t start;
    CHECK(ftell(file) == at && fseek(file, 0, SEEK_SET) == 0 && fgetpos(file, &start) == 0);
    at = 0;
    for (int i = 10; i >= 0; at += runs[i--] + 1) {
        CHECK(ungetc(getc(file), file) == (unsigned char)out[at]);
        CHECK(fread(in + at, runs[i] + 1, 1, file) == 1);
    }
    CHECK(ftell(file) == at && !memcmp(in, out, at) && !feof(file));
    CHECK(fsetpos(file, &start) == 0 && fread(in, 100, 41, file) == (size_t)at / 100 && feof(file));
    CHECK(fclose(file) == 0 && remove("mixed.bin") == 0);
}

int main(void)
{
    lines();
    names();
    large_transfers();
    mixed_transfers();
    CHECK(fputs("kept", fopen("unflushed.txt", "w")) >= 0);
    puts("ok");
    CHECK(freopen("redirected.txt", "w", stdout) == stdout);
    printf("moved");
    return 0;
}
