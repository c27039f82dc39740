// Tests the C ABI against the release library. Its arguments are the transcripts to play.
#include "harness.h"

#include <stdio.h>

static int failed_checks, passed, failed;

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

int main(int argc, char **argv) {
    if (argc < 2) return fputs("usage: harness TRANSCRIPT...\n", stderr), 2;
    for (int i = 1; i < argc; i++) {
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
