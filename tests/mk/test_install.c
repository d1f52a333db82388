/* An installation, used from another folder by a user who cannot write to it. */
#include "greatest.h"
#include "tests/support/shell.h"

#define MAKE "env -u MAKEFLAGS -u MAKELEVEL make -o all "

/* Runs a script in that user's home, with the programs of `prefix` in the scratch folder. */
static struct outcome as_user(const char *prefix, const char *script)
{
    scratch_file("script.sh", script);
    return shell("cd $SCRATCH && chmod a+rx . script.sh && mkdir -p -m 777 'my home' && "
                 "cd 'my home' && $([ $(id -u) = 0 ] && "
                 "echo setpriv --reuid=65534 --regid=65534 --clear-groups) "
                 "env -i HOME=\"$PWD\" P=\"$SCRATCH/%s\" PATH=\"$SCRATCH/%s/bin:$PATH\" "
                 "bash -e ../script.sh",
                 prefix, prefix);
}

TEST install_honours_prefix_and_destdir(void)
{
    struct outcome run = shell(MAKE "install DESTDIR=$SCRATCH/stage PREFIX=\"$SCRATCH/my tools\"");

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_EQ(0, shell("cd $SCRATCH && test ! -e 'my tools' && mv stage$PWD/my* .").status);
    ASSERT_STR_EQ("", shell("find $SCRATCH/stage -type f").out);
    PASS();
}

TEST every_command_runs_without_the_checkout(void)
{
    struct outcome run = as_user(
        "my tools", "echo 'int a[4096]; void f(void) { for (int i = 0; i < 4096; i++) a[i]++; }\n"
                    "int main(void) { f(); f(); return a[7] - 2; }' >p.c\n"
                    "spmkit cc -v p.c -o p.elf 2>&1\n"
                    "spmkit run p.elf\n"
                    "spmkit compare --quick p.elf --html p.html\n"
                    "spmkit profile p.elf\n"
                    "spmkit sweep --vary spm.size=8K,16K -o out p.elf\n"
                    "spmkit estimate --function f p.c\n"
                    "spmkit optimize p.c -o fitted.elf --effort 0.1 --emit fitted\n"
                    "spmkit export -o config.sv\n");

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.out, "my tools/lib/spmkit/firmware/include");
    ASSERT(!strstr(run.err, "Verilating"));
    PASS();
}

TEST the_library_links_through_pkg_config(void)
{
    struct outcome run =
        as_user("my tools", "printf '%s\\n' '#include <spmkit.h>' "
                            "'int main(void) { puts(spmkit_data_directory()); }' >tool.c\n"
                            "export PKG_CONFIG_PATH=$P/lib/pkgconfig\n"
                            "eval cc tool.c $(pkg-config --cflags --libs spmkit) -o tool\n"
                            "./tool\n");

    ASSERT_STR_EQ(formatted("%s\n", scratch_path("my tools/lib/spmkit")), run.out);
    PASS();
}

TEST the_manual_and_the_completion_know_the_options(void)
{
    struct outcome run =
        as_user("my tools", ". \"$P/share/bash-completion/completions/spmkit\"\n"
                            "try() { COMP_WORDS=(\"$@\") COMP_CWORD=$(($# - 1))\n"
                            "    _spmkit spmkit \"${@: -1}\" \"${@: -2:1}\" || true\n"
                            "    echo \"${COMPREPLY[*]}\"; }\n"
                            "set +e; try spmkit sw; try spmkit sweep --sl\n"
                            "try spmkit run --config sd; try spmkit sweep --vary spm.si\n"
                            "try spmkit run p.elf -- --e\n"
                            "groff -man -ww -Tascii -P-cbou \"$P/share/man/man1/spmkit.1\"\n");

    ASSERT_STR_EQ("", run.err);
    ASSERT_CONTAINS(run.out, "sweep\n--slurm\nsdram\nspm.size=\n\n");
    ASSERT_CONTAINS(run.out, "--shard I/N");
    PASS();
}

TEST uninstall_leaves_no_file(void)
{
    ASSERT_EQ(0, shell(MAKE "uninstall PREFIX=\"$SCRATCH/my tools\"").status);
    ASSERT_STR_EQ("", shell("find \"$SCRATCH/my tools\" -type f").out);
    PASS();
}

TEST the_package_builds_new_hardware_in_the_users_cache(void)
{
    struct outcome run = shell(MAKE "deb && dpkg-deb -f build/spmkit_*.deb Depends && "
                                    "dpkg-deb -x build/spmkit_*.deb $SCRATCH/deb");

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.out, "verilator");
    ASSERT_CONTAINS(run.out, "pkgconf");
    run = as_user("deb/usr", "run='spmkit run --config cache --set spm.size=2K p.elf'\n"
                             "XDG_CACHE_HOME=/dev/null $run 2>&1 || true\n"
                             "$run --engine lockstep\n"
                             "ls .cache/spmkit/*/build/engines/*.so\n"
                             "$run 2>&1 | grep -c Verilating || true\n");
    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.out, "set XDG_CACHE_HOME to a folder of your own");
    ASSERT_CONTAINS(run.out, ".so\n0\n");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(install_honours_prefix_and_destdir);
    RUN_TEST(every_command_runs_without_the_checkout);
    RUN_TEST(the_library_links_through_pkg_config);
    RUN_TEST(the_manual_and_the_completion_know_the_options);
    RUN_TEST(uninstall_leaves_no_file);
    RUN_TEST(the_package_builds_new_hardware_in_the_users_cache);
    GREATEST_MAIN_END();
}
