// Tests the C ABI against the release library. Its arguments are the transcripts to play,
// after `--packs FOLDER` if the packs that it compiles are to be written out.
#include "harness.h"

#include <stdio.h>
#include <string.h>

static int failed_checks, passed, failed;
static const char *pack_folder;

void check(int holds, const char *what, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, what);
    failed_checks++;
}

void gives(CueResult expected, CueResult found, const char *what, const char *file, int line) {
    if (found == expected) return;
    fprintf(stderr, "%s:%d: %s gave %s, not %s\n", file, line, what, cue_result_name(found),
            cue_result_name(expected));
    failed_checks++;
}

static void tally(const char *name) {
    if (failed_checks) fprintf(stderr, "FAILED %s\n", name);
    *(failed_checks ? &failed : &passed) += 1;
    failed_checks = 0;
}

void run(void (*test)(void), const char *name) {
    test();
    tally(name);
}

void keep_pack(CuePack pack) {
    static int kept;
    if (!pack_folder || !pack.id) return;
    char path[4096];
    snprintf(path, sizeof path, "%s/%04d.cuepack", pack_folder, kept++);
    FILE *file = fopen(path, "wb");
    CHECK(file != NULL);
    if (!file) return;
    CuePackInfo info = {0};
    OK(cue_pack_info(pack, &info));
    CHECK(fwrite(info.bytes, 1, info.len, file) == info.len);
    CHECK(!fclose(file));
}

int main(int argc, char **argv) {
    if (argc > 2 && !strcmp(argv[1], "--packs")) pack_folder = argv[2];
    int first = pack_folder ? 3 : 1;
    if (argc <= first) return fputs("usage: harness [--packs FOLDER] TRANSCRIPT...\n", stderr), 2;
    for (int i = first; i < argc; i++) {
        test_story(argv[i]);
        tally(argv[i]);
    }
    test_packs();
    test_handles();
    test_runners();
    test_cameras();
    test_experiences();
    printf("%d passed, %d failed\n", passed, failed);
    return failed != 0;
}
