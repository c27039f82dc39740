// Tokens, shots and views.
#include "harness.hpp"

#include <cmath>

static std::string queue_of(cue::Cameras cameras) {
    std::string labels;
    for (const CueClaim &claim : *cameras.queue(0)) labels += cue::text(claim.label);
    return labels;
}

static void a_token_gives_the_camera_back_when_it_leaves_scope() {
    cue::Stage stage = open_stage("<cameras><priority name='boss' value='250'/></cameras>");
    cue::Cameras cameras = stage.cameras();
    cue::Token a = *cameras.acquire({CUE_PRIORITY_CUTSCENE, "A"}), b = *cameras.acquire({0, "B"});
    cue::Token c = *cameras.acquire({0, "C"}),
               d = *cameras.acquire({*cameras.priority("boss"), "D"});
    {
        cue::Token o = *cameras.acquire({CUE_PRIORITY_ALWAYS_OVERRIDE, "O"});
        EXPECT(queue_of(cameras) == "OADBC" && a.state() == cue::TokenState::paused);
        EXPECT(b.show({}).code() == CUE_ERR_WRONG_STATE);
        b.reset();
    }
    EXPECT(a.is_available() && queue_of(cameras) == "ADC");
    a.reset();
    a.reset();
    EXPECT(d.is_available() && cameras.clear(0) && c.state() == cue::TokenState::ended);

    // Leaving the loop early loses nothing.
    int ended = 0;
    for (const CueEvent &event : stage.events()) {
        if (event.kind == CUE_EVENT_CAMERA_ENDED && ++ended == 2) break;
    }
    for (const CueEvent &event : stage.events()) ended += event.kind == CUE_EVENT_CAMERA_ENDED;
    EXPECT(ended == 5);
}

static void shots_blend_and_shake_and_can_be_kept() {
    cue::Stage stage = *cue::Stage::create();
    cue::Cameras cameras = stage.cameras();
    auto x_after = [&](double seconds) {
        EXPECT(stage.tick(seconds, seconds));
        return cameras.read(1)->pose.position.x;
    };
    cue::Shot shot;
    shot.follow = "home";
    EXPECT(cameras.set_view_count(2) && *cameras.view_count() == 2 &&
           cameras.set_base_shot(1, shot));
    EXPECT(cameras.set_target("home", {}) && cameras.set_target("boss", {{10, 0, 0}, {}, 0}) &&
           x_after(1) == 0);
    cue::Claim claim;
    claim.view = 1;
    claim.shot = {{}, "boss", 0, 0, {2, 0, 0}, {}, 1, CUE_CURVE_LINEAR};
    cue::Token token = *cameras.acquire(claim);
    EXPECT(std::abs(x_after(0.5) - 6) < 1e-9 &&
           cue::text(cameras.layers(1)->back().follow) == "home");
    EXPECT(token.start_shake({{1, 1, 1}, {}, 0, 0}) && x_after(0.73) != 12 && token.stop_shake());
    EXPECT(token.release_keeping_shot() && !token && cameras.remove_target("boss") &&
           x_after(5) == 12);
}

static void a_script_uses_a_lent_token() {
    cue::Stage stage = open_stage("<block id='a'><camera><say>in</say></camera></block>");
    cue::Conversation talk = *cue::Conversation::create(stage);
    cue::Token token = *stage.cameras().acquire(CUE_PRIORITY_CUTSCENE);
    EXPECT(talk.runner().set_view(0) && talk.start("a") && talk.state() == cue::State::suspend);
    EXPECT(token.lend(talk.runner().handle()) && talk.start("a") &&
           talk.state() == cue::State::next);
}

void test_cameras() {
    a_token_gives_the_camera_back_when_it_leaves_scope();
    shots_blend_and_shake_and_can_be_kept();
    a_script_uses_a_lent_token();
}
