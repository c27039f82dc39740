// Plays lines of a pack one way, to be run under callgrind. Prints the bytes of text in them, and
// how many allocations C++ made.
#include "cuelight.hpp"

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>

namespace {

long allocations;

struct Tally {
    long lines_left;
    std::size_t bytes = 0;
    std::uint32_t dice = 1;

    void count(std::size_t text) {
        bytes += text;
        lines_left--;
    }
    std::uint32_t pick() { return (dice = dice * 1664525U + 1013904223U) >> 31; }
};

void through_c(CueRunner runner, Tally &tally) {
    CueStep step;
    while (tally.lines_left > 0) {
        if (cue_runner_step(runner, &step) != CUE_OK) std::abort();
        if (step.kind == CUE_KIND_LINE) tally.count(step.text.len);
        if (step.kind == CUE_KIND_CHOICE && cue_runner_choose(runner, tally.pick()) != CUE_OK)
            std::abort();
    }
}

void through_steps(const cue::Runner &runner, Tally &tally) {
    while (tally.lines_left > 0) {
        cue::Step step = runner.step();
        for (const cue::Node &node : step) {
            if (node.kind() == cue::Kind::line) tally.count(node.text().size());
            if (node.kind() == cue::Kind::choice && !runner.choose(tally.pick())) std::abort();
        }
        if (!step.status()) std::abort();
    }
}

} // namespace

void *operator new(std::size_t size) {
    allocations++;
    return std::malloc(size);
}
void operator delete(void *memory) noexcept {
    std::free(memory);
}
void operator delete(void *memory, std::size_t) noexcept {
    std::free(memory);
}

int main(int count, char **arguments) {
    if (count != 4) return 2;
    std::string_view way = arguments[1];
    std::ifstream file(arguments[2], std::ios::binary);
    cue::Stage stage = *cue::Stage::create(
        *cue::Pack::open(std::string(std::istreambuf_iterator<char>(file), {})));
    Tally tally{std::strtol(arguments[3], nullptr, 10)};
    cue::Conversation talk = *cue::Conversation::create(stage);
    talk.on_line([&](const cue::Node &line) { tally.count(line.text().size()); });
    talk.on_choice([&](const cue::Node &) { talk.choose(tally.pick()); });

    long before = allocations;
    if (!(way == "conversation" ? talk.start("0") : talk.runner().load("0"))) return 1;
    if (way == "c") through_c(talk.runner().handle(), tally);
    if (way == "steps") through_steps(talk.runner(), tally);
    while (tally.lines_left > 0 && talk.next()) {
    }
    std::printf("%zu %ld\n", tally.bytes, allocations - before);
}
