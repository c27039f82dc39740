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

#ifndef CUELIGHT_H
#define CUELIGHT_H

#include <stddef.h>
#include <stdint.h>

// A CueStr for a string literal.
#ifdef __cplusplus
#define CUE_STR(literal) (CueStr{"" literal, sizeof(literal) - 1})
#else
#define CUE_STR(literal) ((CueStr){"" literal, sizeof(literal) - 1})
#endif

// Rises whenever a program built against an older header would misbehave.
#define CUE_ABI_VERSION 1

// No value: a function with no default, or an argument that a look-ahead cannot know.
#define CUE_TYPE_NONE 0

// `integer` is 0 or 1. Going in, anything but 0 is true.
#define CUE_TYPE_BOOL 1

// `integer` holds it.
#define CUE_TYPE_INT 2

// `number` holds it, and is finite.
#define CUE_TYPE_FLOAT 3

// `text` holds it.
#define CUE_TYPE_STRING 4

// The clock that stops and slows with the game.
#define CUE_CLOCK_GAME 0

// The clock that runs on through pauses and slow motion.
#define CUE_CLOCK_REAL 1

// For cue_pack_open: use the bytes where they lie. They must stay there, unchanged, until
// cue_pack_destroy succeeds.
#define CUE_PACK_BORROW 1

// Do not copy the XML. It must stay where it is, unchanged, until compiling is done or the
// compiler is destroyed.
#define CUE_SOURCE_BORROW 1

// An undeclared element in a block is a command for the host, and not an error.
#define CUE_SOURCE_UNKNOWN_IS_COMMAND 2

// Blocks have no key attribute: number them from 1.
#define CUE_SOURCE_NUMBER_BLOCKS 4

// No pack is made.
#define CUE_SEVERITY_ERROR 0

// The pack is made, but may not be what was meant.
#define CUE_SEVERITY_WARNING 1

// The queue is empty.
#define CUE_EVENT_NONE 0

// The host polled too seldom, and the `count` oldest events were dropped. Query what you need.
#define CUE_EVENT_LOST 1

// A <wait> has run its time, so `runner` no longer waits for `ticket`.
#define CUE_EVENT_WAIT_OVER 2

// Nothing to perform.
#define CUE_KIND_NONE 0

// Show a line: `who`, `text`, `id`, `voice`, `tags`.
#define CUE_KIND_LINE 1

// Show `options`.
#define CUE_KIND_CHOICE 2

// Perform the command `name`, with `args`, `text` and `children`.
#define CUE_KIND_COMMAND 3

// Answer the function `name`, with `args`, through cue_runner_answer.
#define CUE_KIND_CALL 4

// Call again now: the step goes on.
#define CUE_STATE_CONTINUE 0

// The block changed. Call again now.
#define CUE_STATE_MOVE 1

// Call again on the player's signal.
#define CUE_STATE_NEXT 2

// Call cue_runner_choose, then call again.
#define CUE_STATE_CHOOSE 3

// Call again once every ticket has been resumed, by you or by the clock.
#define CUE_STATE_SUSPEND 4

// The conversation is over.
#define CUE_STATE_EXIT 5

// CUE_OK or a CUE_ERR_ code. The numbers never change.
typedef int32_t CueResult;

// A compiled project. It never changes, and any number of stages and threads may share it.
typedef struct CuePack {
  // Zero means none.
  uint64_t id;
} CuePack;

// UTF-8 text. It does not end in a zero.
typedef struct CueStr {
  // The first byte.
  const char *ptr;
  // How many bytes.
  size_t len;
} CueStr;

// What a pack holds. The pointers last until cue_pack_destroy.
typedef struct CuePackInfo {
  // The baked form, as a .cuepack file holds it.
  const uint8_t *bytes;
  // How many bytes.
  size_t len;
  // For cue_pack_block.
  size_t block_count;
  // The language that the project says its scripts are in; empty if it names none.
  struct CueStr locale;
} CuePackInfo;

// One XML file and how to read it.
typedef struct CueSourceDesc {
  // sizeof(CueSourceDesc).
  size_t size;
  // What diagnostics and runtime errors call it. The default is "script".
  struct CueStr name;
  // The file as it was saved.
  const uint8_t *bytes;
  // How many bytes.
  size_t len;
  // The element that is a block. The default is "block".
  struct CueStr block;
  // The attribute that holds a block's id. The default is "id".
  struct CueStr key;
  // A label such as "euc-kr". A byte-order mark overrules it. The default is the declared
  // encoding, else UTF-8.
  struct CueStr encoding;
  // CUE_SOURCE_ flags.
  uint32_t flags;
} CueSourceDesc;

// One compilation, and afterwards its report. Add sources, then either call cue_compiler_finish,
// on any thread, or cue_compiler_advance each frame until it is done and then cue_compiler_finish.
// Both give the same pack.
typedef struct CueCompiler {
  // Zero means none.
  uint64_t id;
} CueCompiler;

// How far a compiler has got.
typedef struct CueProgress {
  // From 0 to 1.
  double fraction;
  // 1 once cue_compiler_finish has nothing left to do.
  uint32_t done;
} CueProgress;

// One fault in a script. Its text lasts until the compiler is destroyed.
typedef struct CueDiagnostic {
  // A CUE_SEVERITY_ constant.
  uint32_t severity;
  // From 1.
  uint32_t line;
  // From 1, in Unicode code points.
  uint32_t column;
  // The name that the source was given.
  struct CueStr file;
  // A name such as "unknown-block", which never changes.
  struct CueStr code;
  // What is wrong.
  struct CueStr message;
  // What to do about it.
  struct CueStr hint;
  // The source line, or the part around the fault if it is long.
  struct CueStr snippet;
} CueDiagnostic;

// How to make a stage.
typedef struct CueStageDesc {
  // sizeof(CueStageDesc).
  size_t size;
  // What it runs. The default is a pack with nothing in it.
  struct CuePack pack;
  // The same pack, seed and calls give the same run on every platform.
  uint64_t seed;
} CueStageDesc;

// One game world: variables, runners, two clocks and a queue of events.
typedef struct CueStage {
  // Zero means none.
  uint64_t id;
} CueStage;

// One conversation in progress. It belongs to its stage.
typedef struct CueRunner {
  // Zero means none.
  uint64_t id;
} CueRunner;

// One thing that a runner is waiting for the host to finish.
typedef struct CueTicket {
  // Zero means none.
  uint64_t id;
} CueTicket;

// Something that happened without the host's asking. Fields that its kind does not name are zero.
// Pass over kinds that you do not know.
typedef struct CueEvent {
  // A CUE_EVENT_ constant.
  uint32_t kind;
  // The runner that it is about.
  struct CueRunner runner;
  // The ticket that it is about.
  struct CueTicket ticket;
  // How many events were lost.
  uint64_t count;
} CueEvent;

// A script value. Only the field that `type` names is read; the others come out as zero.
typedef struct CueValue {
  // A CUE_TYPE_ constant.
  uint32_t type;
  // For CUE_TYPE_BOOL and CUE_TYPE_INT.
  int64_t integer;
  // For CUE_TYPE_FLOAT.
  double number;
  // For CUE_TYPE_STRING.
  struct CueStr text;
} CueValue;

// A declared variable.
typedef struct CueVariable {
  // It lasts until the stage is destroyed.
  struct CueStr name;
  // A CUE_TYPE_ constant.
  uint32_t type;
} CueVariable;

// One option of a choice.
typedef struct CueOption {
  // The words, with values filled in.
  struct CueStr text;
  // Its `id` attribute.
  struct CueStr id;
  // Its tags, with one space between them.
  struct CueStr tags;
  // 0 for one that is shown greyed and cannot be chosen.
  uint32_t enabled;
} CueOption;

// One argument of a command or call.
typedef struct CueArg {
  // The name of the parameter or attribute.
  struct CueStr name;
  // Its value.
  struct CueValue value;
} CueArg;

// An element inside an undeclared command.
typedef struct CueChild {
  // Its name, as written.
  struct CueStr name;
  // The text directly inside it.
  struct CueStr text;
  // Its attributes.
  const struct CueArg *args;
  // How many.
  uint32_t arg_count;
  // 1 for the command's own children, 2 for theirs.
  uint32_t depth;
} CueChild;

// One node, and what to do after it. Fields that do not apply are zero, null or empty.
typedef struct CueStep {
  // A CUE_KIND_ constant.
  uint32_t kind;
  // A CUE_STATE_ constant.
  uint32_t state;
  // A line's speaker.
  struct CueStr who;
  // A line's words, with values filled in, or the text inside a command.
  struct CueStr text;
  // A line's `id` attribute.
  struct CueStr id;
  // A line's `voice` attribute.
  struct CueStr voice;
  // A line's tags, with one space between them.
  struct CueStr tags;
  // A command's or function's name: as declared, or else as written.
  struct CueStr name;
  // The options, whenever the state is CUE_STATE_CHOOSE.
  const struct CueOption *options;
  // The arguments: in declared order with defaults filled in, or else as written.
  const struct CueArg *args;
  // Every element inside an undeclared command, in document order.
  const struct CueChild *children;
  // A function's declared `default`, fit to pass to cue_runner_answer; null if it has none.
  const struct CueValue *default_answer;
  // How many `options`.
  uint32_t option_count;
  // How many `args`.
  uint32_t arg_count;
  // How many `children`.
  uint32_t child_count;
  // The CUE_TYPE_ that a function's answer must have.
  uint32_t returns;
  // In CUE_STATE_SUSPEND, the oldest ticket that the runner waits for. Resume it when a command
  // with suspend="true" has finished, to end a <suspend>, or to cut a <wait> short.
  struct CueTicket ticket;
  // On reaching a <wait>: after how many seconds it resumes by itself.
  double wait_seconds;
  // 1 on reaching a <wait>, which tells one of 0 seconds from a <suspend>.
  uint32_t is_wait;
  // The CUE_CLOCK_ of that wait.
  uint32_t wait_clock;
} CueStep;

// The call succeeded.
#define CUE_OK 0

// A pointer is null or misaligned, text is not UTF-8, or a number or flag is out of range.
#define CUE_ERR_INVALID_ARGUMENT 1

// The handle is zero, of another kind, or from another stage.
#define CUE_ERR_INVALID_HANDLE 2

// What the handle named is gone: destroyed, ended or already resumed.
#define CUE_ERR_STALE_HANDLE 3

// Nothing has that name or index.
#define CUE_ERR_NOT_FOUND 4

// The value has the wrong type.
#define CUE_ERR_WRONG_TYPE 5

// The object is not waiting for this call.
#define CUE_ERR_WRONG_STATE 6

// The object is in use.
#define CUE_ERR_BUSY 7

// A limit was reached.
#define CUE_ERR_LIMIT 8

// The buffer is too small. The output says how many bytes are needed.
#define CUE_ERR_BUFFER_TOO_SMALL 9

// The scripts have errors. Read the compiler's diagnostics.
#define CUE_ERR_COMPILE 10

// The script failed while running. The runner gives this until a block is loaded.
#define CUE_ERR_SCRIPT 11

// The bytes are not a pack.
#define CUE_ERR_NOT_A_PACK 12

// The pack was cut short or altered.
#define CUE_ERR_DAMAGED_PACK 13

// A later version of Cuelight baked the pack.
#define CUE_ERR_NEWER_PACK 14

// A bug in Cuelight was caught. That stage or compiler gives this until it is destroyed; all
// others go on.
#define CUE_ERR_INTERNAL 15

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The CUE_ABI_VERSION that the library was built with. Compare the two at start-up.
uint32_t cue_abi_version(void);

// A result's name, such as "CUE_ERR_BUSY". This one string does end in a zero, and lasts for ever.
const char *cue_result_name(CueResult result);

// Checks a baked pack and opens it. The bytes may have any alignment. `flags` is 0 to copy them,
// or CUE_PACK_BORROW.
CueResult cue_pack_open(const uint8_t *bytes, size_t len, uint32_t flags, struct CuePack *out);

// Gives up the handle. Stages keep a copied or compiled pack alive by themselves. A borrowed one
// gives CUE_ERR_BUSY until its stages have been destroyed.
CueResult cue_pack_destroy(struct CuePack pack);

// Describes a pack. To bake a compiled one, write out its bytes.
CueResult cue_pack_info(struct CuePack pack, struct CuePackInfo *out);

// The id of the block at `index`, in the order of the source. It lasts until cue_pack_destroy.
CueResult cue_pack_block(struct CuePack pack, size_t index, struct CueStr *out);

// Compiles one file in one call. `report` may be null. If it is not, then on CUE_OK and on
// CUE_ERR_COMPILE it receives a finished compiler: read its diagnostics, then destroy it.
CueResult cue_compile(const struct CueSourceDesc *source,
                      struct CuePack *out,
                      struct CueCompiler *report);

// A compiler with no sources.
CueResult cue_compiler_create(struct CueCompiler *out);

// Ends a compiler, finished or not. Packs from it live on.
CueResult cue_compiler_destroy(struct CueCompiler compiler);

// Adds a script. Gives CUE_ERR_WRONG_STATE once compiling has begun.
CueResult cue_compiler_add_source(struct CueCompiler compiler, const struct CueSourceDesc *source);

// Reads a .cueproj, and gives how many sources are now listed for cue_compiler_listed_source.
// Faults in it become diagnostics.
CueResult cue_compiler_add_project(struct CueCompiler compiler,
                                   struct CueStr name,
                                   const uint8_t *bytes,
                                   size_t len,
                                   size_t *out_count);

// A descriptor for one of a project's sources, complete but for its bytes. `name` is a path
// relative to the project file. Read it, set `bytes` and `len`, and pass it to
// cue_compiler_add_source. If the path is a folder, do so for each .xml file below it, in the
// order of their paths, changing `name` too. The text lasts until the compiler is destroyed.
CueResult cue_compiler_listed_source(struct CueCompiler compiler,
                                     size_t index,
                                     struct CueSourceDesc *out);

// Says that a listed source could not be read. It becomes an error at its line in the project.
CueResult cue_compiler_add_unreadable(struct CueCompiler compiler,
                                      size_t index,
                                      struct CueStr reason);

// Compiles for about `microseconds`, and always a little.
CueResult cue_compiler_advance(struct CueCompiler compiler,
                               uint32_t microseconds,
                               struct CueProgress *out);

// Compiles whatever is left and gives a new handle to the pack, or CUE_ERR_COMPILE. Either way the
// diagnostics can then be read.
CueResult cue_compiler_finish(struct CueCompiler compiler, struct CuePack *out);

// How many errors and warnings a finished compiler has.
CueResult cue_compiler_diagnostic_count(struct CueCompiler compiler, size_t *out);

// One of them. They are in the order of the sources.
CueResult cue_compiler_diagnostic(struct CueCompiler compiler,
                                  size_t index,
                                  struct CueDiagnostic *out);

// Makes a stage, with every variable at its first value.
CueResult cue_stage_create(const struct CueStageDesc *desc, struct CueStage *out);

// Ends a stage and everything on it. Their handles go stale and their pointers invalid.
CueResult cue_stage_destroy(struct CueStage stage);

// Advances the two clocks by the seconds since the last tick. Call it once a frame.
CueResult cue_stage_tick(struct CueStage stage, double game_seconds, double real_seconds);

// Takes the oldest event, or gives CUE_EVENT_NONE. Polling is optional: every state that an event
// reports can also be queried.
CueResult cue_stage_poll(struct CueStage stage, struct CueEvent *out);

// Copies out the message for the last call that failed on this stage or anything on it. A script's
// reads "file:line: what happened". `out_len` receives its length, on CUE_ERR_BUFFER_TOO_SMALL too.
// No zero is added.
CueResult cue_stage_message(struct CueStage stage, char *buffer, size_t capacity, size_t *out_len);

// Reads a variable. A string is copied to `buffer`, which `out->text` then points into; on
// CUE_ERR_BUFFER_TOO_SMALL, `out->text.len` is the size needed. Other types need no buffer.
CueResult cue_stage_get_variable(struct CueStage stage,
                                 struct CueStr name,
                                 char *buffer,
                                 size_t capacity,
                                 struct CueValue *out);

// Changes a variable. The value must have its declared type, though an int will do for a float.
CueResult cue_stage_set_variable(struct CueStage stage,
                                 struct CueStr name,
                                 const struct CueValue *value);

// How many variables the pack declares.
CueResult cue_stage_variable_count(struct CueStage stage, size_t *out);

// One of them, in the order of their declarations.
CueResult cue_stage_variable_at(struct CueStage stage, size_t index, struct CueVariable *out);

// How many times any runner has entered a block.
CueResult cue_stage_visits(struct CueStage stage, struct CueStr block, uint32_t *out);

// Makes a runner. Its state is CUE_STATE_EXIT until a block is loaded.
CueResult cue_runner_create(struct CueStage stage, struct CueRunner *out);

// Ends a runner and all that it owns.
CueResult cue_runner_destroy(struct CueRunner runner);

// Starts a conversation at a block. Any conversation, failure or ticket before it is dropped.
CueResult cue_runner_load_block(struct CueRunner runner, struct CueStr block);

// Runs up to the next node and delivers it: perform `out->kind`, then do what `out->state` asks.
// While performing it you may set variables, or suspend, move or exit the runner; after those
// three, ask cue_runner_state again.
//
// Everything that `out` points to lasts until this runner's next step or its destruction, whatever
// else happens. Stepping while suspended, choosing or ended delivers nothing and changes nothing.
// On CUE_ERR_SCRIPT, `out` is CUE_KIND_NONE with CUE_STATE_EXIT.
CueResult cue_runner_step(struct CueRunner runner, struct CueStep *out);

// The CUE_STATE_ constant for what the runner needs next, or CUE_ERR_SCRIPT if it has failed.
CueResult cue_runner_state(struct CueRunner runner, uint32_t *out);

// The id of the block that the runner is in; empty if its conversation is over. It lasts until the
// stage is destroyed.
CueResult cue_runner_block(struct CueRunner runner, struct CueStr *out);

// Picks an option by its place in `options`. A disabled one is refused.
CueResult cue_runner_choose(struct CueRunner runner, uint32_t option);

// Gives the result of the CUE_KIND_CALL just delivered. Until then, stepping is refused.
CueResult cue_runner_answer(struct CueRunner runner, const struct CueValue *value);

// Holds the runner where it is until the ticket is resumed. It may wait for several at once.
CueResult cue_runner_suspend(struct CueRunner runner, struct CueTicket *out);

// Ends one suspension, and runs nothing. After the last, step again: an interrupted step carries
// on, and a line or choice that was waiting still waits, with CUE_KIND_NONE.
CueResult cue_runner_resume(struct CueRunner runner, struct CueTicket ticket);

// Moves the conversation as <goto> would, for a command that decides where the story goes. Unlike
// loading a block, calls and tickets stand, and a step under way carries on.
CueResult cue_runner_move(struct CueRunner runner, struct CueStr block);

// Ends the conversation at once, in any state. Its tickets go stale. The runner can be used again.
CueResult cue_runner_exit(struct CueRunner runner);

// The stable key of the line, command or suspension last delivered, or CUE_ERR_NOT_FOUND. It stays
// the same when other nodes are added, removed or moved.
CueResult cue_runner_node_key(struct CueRunner runner, uint64_t *out);

// Fills `nodes` with up to `capacity` lines and commands that the runner may reach, nearest first,
// so that their assets can be preloaded. It has no side effect and evaluates nothing: both sides of
// each condition are listed, `{expressions}` in a line show as `{}`, and computed arguments have
// CUE_TYPE_NONE. What `nodes` point to lasts until this runner's next look-ahead or its destruction.
CueResult cue_runner_look_ahead(struct CueRunner runner,
                                struct CueStep *nodes,
                                size_t capacity,
                                size_t *out_count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CUELIGHT_H */


