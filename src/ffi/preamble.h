// Cuelight: XML dialogue for games. Generated from src/ffi by cbindgen; do not edit.
//
// A PACK is a compiled project. A STAGE is one game world running a pack. A RUNNER is one
// conversation on a stage. The library never calls the host, reads no files and starts no threads.
//
//   CuePack pack; CueStage stage; CueRunner runner; CueStep step;
//   cue_pack_open(bytes, length, 0, &pack);            // or cue_compile, from XML
//   CueStageDesc desc = {.size = sizeof desc, .pack = pack};
//   cue_stage_create(&desc, &stage);
//   cue_runner_create(stage, &runner);
//   cue_runner_load_block(runner, CUE_STR("start"));
//   while (cue_runner_step(runner, &step) == CUE_OK && step.state != CUE_STATE_EXIT) {
//     // Perform step.kind, then do what step.state asks.
//   }
//   cue_stage_destroy(stage);
//   cue_pack_destroy(pack);
//
// RESULTS. Every fallible function returns a CueResult. Arguments run object, inputs, outputs. A
// call that fails changes nothing, outputs included, unless its comment says otherwise. If the call
// reached a stage, cue_stage_message has the details.
//
// HANDLES. A handle with an id of zero means none. One that is stale, made up or of the wrong kind
// gets an error, and a destroyed handle never comes back to life.
//
// POINTERS. Each pointer passed in must be null or valid for the length of the call. Null is an
// error unless the comment allows it, or the length beside it is zero. The library keeps none of
// them, except under a BORROW flag. Each pointer given out says how long it lasts; none is to be
// freed or written through.
//
// TEXT is UTF-8 with a length and NO terminating zero: print it with "%.*s". Text given out is
// never a null pointer, even when empty.
//
// DESCRIPTORS. Zero one, set `size` to its sizeof, and fill in what you need: zero is the default
// in every other field.
//
// THREADS. Every function may be called from any thread. Each stage and each compiler has its own
// lock, so two stages never wait for each other.
